package table

import (
	"errors"
	"fmt"
	"strings"
)

// describedLines is how many bad lines are described; the rest are only counted.
const describedLines = 20

// BadLines gathers the rows that a reader of a table could not use. The zero value has none.
type BadLines struct {
	Count int
	first []string
}

// Add counts a bad line.
func (b *BadLines) Add(line int, reason error) {
	if b.Count++; len(b.first) < describedLines {
		b.first = append(b.first, (&RowError{Line: line, Err: reason}).Error())
	}
}

// Note counts err if it is a *RowError, and reports whether it was.
func (b *BadLines) Note(err error) bool {
	bad, ok := errors.AsType[*RowError](err)
	if ok {
		b.Add(bad.Line, bad.Err)
	}
	return ok
}

// String describes the first bad lines, each with its number.
func (b *BadLines) String() string {
	text := strings.Join(b.first, "; ")
	if more := b.Count - len(b.first); more > 0 {
		text += fmt.Sprintf("; and %d more", more)
	}
	return text
}
