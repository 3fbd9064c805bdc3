package errors

import "errors"

func AsType[E error](err error) (target E, found bool) {
	found = errors.As(err, &target)
	return target, found
}
