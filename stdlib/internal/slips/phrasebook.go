package slips

import "strings"

// modules are the usual names of Python's modules.
var modules = strings.Fields("pd pandas np numpy plt matplotlib sns sklearn metrics scipy stats")

// leaveOut is the form of a call that has no use here.
const leaveOut = "-"

// curveOfColumns is the form of a call with the truth and the scores, as pROC and scikit-learn take them.
const curveOfColumns = `roc($t1.Dataset(Table{Truth: $c1, Features: []string{$c2}}).Scores($c2))`

// A function that differs from ours only in letter case or in being a method, such as head, needs no phrase.
var phrases = []phrase{
	{"library require install.packages", aboutImports, leaveOut},
	{"plt.show show figure", "A plot is shown when it is a cell's last value.", ""},
	{"set.seed seed random.seed np.random.seed", "Each verb that draws at random has a seed of its own.", ""},
	{"display View", "show", "show($*)"},
	{"cat message", "fmt.Println prints values.", "fmt.Println($*)"},
	{"sprintf", "fmt.Sprintf puts values into text.", "fmt.Sprintf($*)"},
	{"paste paste0 format", `+ joins text, and fmt.Sprintf("%s: %.2f", name, x) puts values into it.`, ""},
	{"str as.character", "fmt.Sprint makes text of a value, and help(x) describes a variable.", "fmt.Sprint($1)"},
	{"float as.numeric", "float64(n) converts a whole number.", "float64($1)"},
	{"type class", "%who lists the variables with their types.", ""},
	{"dir", "help(x) lists all that a variable can do.", "help($1)"},
	{"c", aboutLists, "[]" + someElement + "{$*}"},
	{"array asarray", aboutLists, "$1"},
	{"zeros numeric", "make returns a list of zeros.", "make([]float64, $1)"},
	{"rep", "slices.Repeat repeats a list.", "slices.Repeat([]" + someElement + "{$1}, $2)"},
	{"append", "append returns the longer list.", "$1 = append($1, $2)"},
	{"length", "len counts the elements of a list.", "len($l1)"},
	{"max min", "slices.Max and slices.Min take a list.", ""},
	{"isin", "slices.Contains tells whether a list holds a value.", "slices.Contains($2, $1)"},
	{"upper toupper", "strings.ToUpper makes capitals.", "strings.ToUpper($1)"},
	{"lower tolower", "strings.ToLower makes small letters.", "strings.ToLower($1)"},
	{"sorted", "slices.Sorted returns the values in order.", "slices.Sorted(slices.Values($1))"},
	{"round", `fmt.Sprintf("%.3f", x) shows three decimals, and math.Round rounds to a whole number.`,
		"math.Round($1) | math.Round($1*1e$2) / 1e$2"},
	{"sum", "gonum's floats.Sum adds up a list of numbers.", "floats.Sum($l1)"},
	{"ifelse where", conditionalValue.String(), ""},
	{"std", "sd", "$1.SD($2) | sd($1)"},
	{"median", "quantile", "$1.Quantile($2, 0.5) | quantile($1, 0.5)"},
	{"percentile", "quantile", "quantile($1, $2/100.0)"},
	{"seq arange", "linspace", ""},

	{"read_csv read_excel read_parquet read_table read_tsv read_xlsx read.csv read.csv2 read.table read.delim " +
		"read.xlsx fread", "loadTable", "loadTable($*)"},
	{"to_csv to_excel to_parquet write.csv write_csv write.table write.xlsx saveRDS dump joblib.dump",
		"save", "save($2, $1, $*)"},
	{"savefig ggsave pdf png", "save", ""},
	{"readRDS joblib.load", "loadModel", "loadModel($1)"},
	{"DataFrame data.frame tibble", "tabulate", ""},
	{"nrow", "Frame.Len", "$1.Len()"},
	{"shape dim ncol", "Len() counts the rows, and Names() lists the columns.", ""},
	{"columns colnames", "Frame.Names", "$1.Names()"},
	{"info dtypes glimpse skim isna isnull is.na", "Frame.Describe", ""},
	{"merge", "Frame.Join", "$1.Join($*)"},
	{"left_join", "Frame.Join", `$1.Join($2, Join{Unmatched: "left", $o3}) | $1.Join($2, Join{Unmatched: "left"})`},
	{"inner_join", "Frame.Join", `$1.Join($2, Join{Unmatched: "drop", $o3}) | $1.Join($2, Join{Unmatched: "drop"})`},
	{"rbind bind_rows", "concat", "concat($*)"},
	{"subset query", "Frame.Filter", "$1.Filter($2)"},
	{"loc", "Frame.Filter", "$1"},
	{"iloc", "Frame.Row", ""},
	{"tail", "Reverse turns a table over, and Head returns its first rows.",
		"$1.Reverse().Head($2).Reverse() | $1.Reverse().Head(5).Reverse()"},
	{"summary", "Frame.Describe", "$t1.Describe($c1)"},
	{"mutate assign transform", "Frame.With", "$1.With($*)"},
	{"apply map astype", "Frame.With", ""},
	{"dropna na.omit drop_na complete.cases", "Frame.Complete", "$1.Complete($*)"},
	{"fillna SimpleImputer", `Table{Missing: "impute"} fills missing values, from the training rows alone.`, ""},
	{"get_dummies OneHotEncoder factor as.factor", "Text columns become indicators; see help(Table.Categories).", ""},
	{"sort_values arrange order", "Frame.Sort", "$1.Sort($*)"},
	{"value_counts table count", "Groups.Count",
		"$t1.GroupBy($c1).Count() | $t1.GroupBy($c1, $c2).Count() | $1.GroupBy($2).Count()"},
	{"size tally", "Groups.Count", "$1.Count()"},
	{"unique nunique", "Frame.GroupBy", ""},
	{"aggregate agg summarise summarize tapply", "Frame.GroupBy", ""},
	{"melt pivot_longer gather", "Frame.Stack", ""},
	{"pivot pivot_table pivot_wider spread", "Frame.Unstack", ""},
	{"cut qcut", "Frame.Cut", ""},
	{"table1 tableone TableOne CreateTableOne tbl_summary", "describe", ""},

	{"train_test_split createDataPartition initial_split", "Dataset.Split", ""},
	{"LogisticRegression LogisticRegressionCV glm glmnet cv.glmnet", "trainLogistic", ""},
	{"RandomForestClassifier randomForest ranger", "trainForest", ""},
	{"GradientBoostingClassifier HistGradientBoostingClassifier XGBClassifier xgboost", "trainBoosting", ""},
	{"LinearDiscriminantAnalysis lda", "trainLDA", ""},
	{"MLPClassifier nnet", "trainANN", ""},
	{"fit", "A verb such as trainLogistic or trainForest makes and fits a model in one step.", ""},
	{"StandardScaler scale", "The classifiers scale their features themselves.", ""},
	{"Pipeline make_pipeline", "pipeline", ""},
	{"predict predict_proba decision_function", "Classifier.Score", "$1.Score($*)"},
	{"coef coef_", "LinearClassifier.Coefficients", "$1.Coefficients(1)"},
	{"feature_importances_ permutation_importance importance shap", "explain", ""},
	{"SelectKBest RFE SequentialFeatureSelector stepAIC", "selectFeatures", ""},
	{"cross_val_score cross_val_predict KFold StratifiedKFold GroupKFold trainControl", "crossValidate", ""},
	{"roc roc_curve", "roc", curveOfColumns + " | roc(scores($2, $1))"},
	{"roc_auc_score auc", "roc", curveOfColumns + ".AUC | roc(scores($2, $1)).AUC | $1.AUC"},
	{"ci ci.auc", "A curve has its confidence interval in Low and High.", "[]float64{$1.Low, $1.High}"},
	{"pvalue p_value pval", "The p-value is the field P.", "$1.P"},
	{"roc.test delong", "compare", "compare($*)"},
	{"coords", "Curve.Cutoff", ""},
	{"confusion_matrix confusionMatrix classification_report accuracy_score recall_score", "Curve.At", ""},
	{"precision_recall_curve average_precision_score", "Curve.PrecisionRecall", ""},
	{"calibration_curve brier_score_loss val.prob", "calibration", ""},
	{"power.roc.test", "sampleSize", ""},

	{"ggplot ggroc lines", "plot", "plot($1)"},
	{"hist", "histogram", "histogram($*)"},
	{"bar barplot", "bars", "bars($1, $2)"},
	{"subplots", "panels", ""},
	{"title xlabel ylabel legend xlim ylim", "Chart.With", ""},
}

// foreignOptions gives our options and parameters for the names of others' arguments, as cell.Fold spells them.
var foreignOptions = map[string]string{
	"label": "Truth", "labels": "Truth", "target": "Truth", "outcome": "Truth", "response": "Truth",
	"class": "Truth", "y": "Truth", "poslabel": "Positive",
	"id": "Case On", "patient": "Case", "group": "Case By", "groups": "Case By",
	"drop": "Ignore", "exclude": "Ignore", "usecols": "Features",
	"sep": "Separator", "delimiter": "Separator", "delim": "Separator", "dec": "Decimal",
	"sheetname": "Sheet", "navalues": "MissingValues", "nastrings": "MissingValues", "na": "MissingValues",
	"by": "On names", "key": "On", "lefton": "On", "byx": "On", "righton": "Other", "byy": "Other",
	"columns": "names", "subset": "names", "file": "path", "filename": "path", "data": "d", "newdata": "d",
	"randomstate": "Seed seed", "trainsize": "fraction", "p": "fraction",
	"k": "Folds", "cv": "Folds", "nsplits": "Folds", "nfolds": "Folds", "nrepeats": "Repeats",
	"nestimators": "Trees", "ntree": "Trees", "mtry": "Features", "maxdepth": "Depth", "minsamplesleaf": "MinLeaf",
	"conflevel": "Level", "bootn": "Count", "breaks": "Bins",
	"main": "Title", "xlab": "XLabel", "ylab": "YLabel", "xlim": "XRange", "ylim": "YRange",
	"col": "Color", "colour": "Color", "name": "Label",
}

// foreignSettings gives our options for others' whose values differ too.
var foreignSettings = map[string]string{
	`how "inner"`: `Unmatched: "drop"`, `how "outer"`: `Unmatched: "keep"`,
	`how "left"`: `Unmatched: "left"`, `how "right"`: `Unmatched: "right"`,
	`allx TRUE`: `Unmatched: "left"`, `all TRUE`: `Unmatched: "keep"`,
	`penalty "l1"`: `Penalty: "lasso"`, `penalty "l2"`: `Penalty: "ridge"`, `penalty None`: `Penalty: "none"`,
	`header None`: `NoHeader: true`, `header FALSE`: `NoHeader: true`,
}

// needless lists the arguments of others, alone or with a value, that ask for what happens here anyway.
var needless = []string{
	"index false", "rownames false", "header true", "header 0", "stringsasfactors", "njobs", "verbose", "quiet",
	"axis 1", "ci true", "ascending true", `type "response"`, `type "prob"`,
}
