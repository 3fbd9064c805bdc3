"""A report in headless Chromium: on a phone, on a desktop and on paper.

To check other reports too, such as the bundled papers', name their folder in REPORTS.
"""

import base64
import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

from browser import BrowserTest

SCRIPT = Path(__file__).with_name("report.go")
PHONE, PAPER, DESKTOP = 390, 658, 1280  # in CSS pixels; A4 less its margins is 174 mm
MARGIN_PT = 18 / 25.4 * 72

# Each visible text with its size on the screen, after any scaling of the SVG that holds it.
TEXT_SIZES = """(() => {
    const sizes = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const text = walker.currentNode.data.trim(), element = walker.currentNode.parentElement;
        if (!text || !element.checkVisibility() || element.closest('annotation')) continue;
        const matrix = element.getScreenCTM?.() ?? {a: 1, b: 0};
        sizes.push([parseFloat(getComputedStyle(element).fontSize) * Math.hypot(matrix.a, matrix.b), text]);
    }
    return sizes;
})()"""

# Each element that can scroll, with whether it must and whether it says so.
SCROLLERS = """[...document.querySelectorAll('main *')]
    .filter(e => e.checkVisibility() && getComputedStyle(e).overflowX == 'auto')
    .map(e => {
        const hint = getComputedStyle(e, '::before'), box = e.getBoundingClientRect();
        return {kind: e.className, overflows: e.scrollWidth > e.clientWidth, text: e.textContent.slice(0, 40),
            hinted: hint.display != 'none' && hint.content.includes('Scroll'),
            right: box.right, top: box.top + scrollY};
    })"""

DARKEST_PIXEL = """(async png => {
    const image = new Image();
    image.src = 'data:image/png;base64,' + png;
    await image.decode();
    const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
    canvas.drawImage(image, 0, 0);
    return Math.min(...canvas.getImageData(0, 0, image.width, image.height).data);
})"""


class Report(BrowserTest):
    maxDiff = None

    def test_report(self):
        subprocess.run([os.environ["CADXLAB"], "run", SCRIPT, "-o", "report.html"], check=True, capture_output=True)
        self.page = self.start_browser()
        report = Path("report.html").resolve()
        for check in (self.check_phone, self.check_desktop, self.check_paper):
            with self.subTest(check.__name__):
                check(report)
        others = os.environ["REPORTS"]
        for other in sorted(Path(others).glob("*.html")) if others else []:
            with self.subTest(other.name):
                self.check_fit(other, PHONE)
                self.check_fit(other, DESKTOP)
                self.printed_pages(other)

    def open(self, path, width):
        self.page.call("Emulation.setScrollbarsHidden", hidden=True)
        metrics = {"width": width, "height": 844, "deviceScaleFactor": 1, "mobile": width == PHONE}
        self.page.call("Emulation.setDeviceMetricsOverride", **metrics)
        self.page.call("Page.navigate", url=f"{path.as_uri()}?{width}")
        self.page.wait_for(f"location.href == '{path.as_uri()}?{width}' && document.readyState == 'complete'")
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def check_fit(self, path, width):
        """Checks what holds for every report, and returns its elements that can scroll."""
        self.open(path, width)
        self.assertLessEqual(self.page.evaluate("document.documentElement.scrollWidth"), width)
        sizes = self.page.evaluate(TEXT_SIZES)
        self.assertGreater(len(sizes), 100)
        self.assertEqual([entry for entry in sizes if entry[0] < 9][:10], [])
        scrollers = self.page.evaluate(SCROLLERS)
        self.assertEqual([s for s in scrollers if s["overflows"] != s["hinted"]], [])
        return scrollers

    def panel_titles(self):
        return self.page.evaluate("""[...document.querySelectorAll('svg text')]
            .filter(t => t.checkVisibility() && ['Left', 'Middle', 'Right'].includes(t.textContent))
            .map(t => t.getBoundingClientRect()).map(box => [Math.round(box.x + box.width / 2), box.y])""")

    def has_shadow(self, scroller):
        clip = {"x": scroller["right"] - 4, "y": scroller["top"] + 1, "width": 3, "height": 2, "scale": 1}
        png = self.page.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)["data"]
        return self.page.evaluate(f"{DARKEST_PIXEL}('{png}')") < 225

    def check_phone(self, report):
        scrollers = self.check_fit(report, PHONE)
        for kind in ("table", "formula"):
            for overflows in (True, False):
                scroller = next(s for s in scrollers if s["kind"] == kind and s["overflows"] == overflows)
                self.assertEqual(self.has_shadow(scroller), overflows, scroller)
        (x1, y1), (x2, y2), (x3, y3) = self.panel_titles()
        self.assertTrue(y1 + 200 < y2 < y3 - 200 and max(x1, x2, x3) - min(x1, x2, x3) <= 1, "panels do not stack")

    def check_desktop(self, report):
        self.check_fit(report, DESKTOP)
        self.assertEqual(len({y for _, y in self.panel_titles()}), 1, "panels do not stand side by side")
        code_shown = "[...document.querySelectorAll('.code pre')].map(code => code.checkVisibility())"
        self.assertEqual(self.page.evaluate(code_shown), [False] * 3)
        self.page.evaluate("document.getElementById('show-code').click()")
        self.assertEqual(self.page.evaluate(code_shown), [True] * 3)

    def printed_pages(self, path):
        """Prints on A4, checks that the print is whole and legible, and returns the text of each page."""
        self.open(path, DESKTOP + 1)
        self.check_printed_width()
        pdf = self.page.call("Page.printToPDF", paperWidth=8.27, paperHeight=11.69)["data"]
        words = subprocess.run(["pdftotext", "-bbox", "-", "-"], input=base64.b64decode(pdf), capture_output=True)
        pages = []
        for page in ElementTree.fromstring(re.sub(rb"[\x00-\x08]", b"", words.stdout)).iterfind(".//{*}page"):
            right = float(page.get("width")) - MARGIN_PT
            self.assertEqual([word.text for word in page if float(word.get("xMax")) > right + 2], [])
            pages.append(" ".join(word.text or "" for word in page))
            self.assertNotEqual(pages[-1], "", "a page is blank")
        return pages

    def check_printed_width(self):
        """Chromium would shrink every page if anything were wider than the paper."""
        metrics = {"width": PAPER, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.page.call("Emulation.setDeviceMetricsOverride", **metrics)
        self.page.call("Emulation.setEmulatedMedia", media="print")
        overflow = self.page.evaluate("document.documentElement.scrollWidth - innerWidth")
        self.page.call("Emulation.setEmulatedMedia", media="")
        self.assertLessEqual(overflow, 0)

    def check_paper(self, report):
        pages = self.printed_pages(report)
        for together in (
            ("Left", "Middle", "Right", "Figure 1. Three panels."),
            ("Table 1. A wide table.", "DeLong"),
            ("Contrast0", "Contrast29", "Figure 3. Thirty bars."),
            ("Small print", "Figure 4."),
        ):
            self.assertTrue(any(all(text in page for text in together) for page in pages), together)
        whole = " ".join(pages)
        for column in range(24):
            self.assertIn(f"{100.5 + column}", whole)
        self.assertEqual(whole.count("Middle"), 1)
        for on_screen_only in ("hiddenCode", "Code of cell", "Show all code", "Scroll"):
            self.assertNotIn(on_screen_only, whole)
