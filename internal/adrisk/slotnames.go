package adrisk

import (
	"iter"
	"strings"
	"sync"
)

type wordKind uint8

const (
	aSlot wordKind = iota + 1
	// notASlot marks a part of a slot, a slot for phones only, or the absence of ads.
	notASlot
)

var slotWordKinds = sync.OnceValue(func() map[string]wordKind {
	kinds := map[string]wordKind{}
	for _, word := range SlotWords() {
		kinds[word] = aSlot
	}
	for word := range strings.FieldsSeq("label title text caption close choices disclaimer feedback report icon slug free no mobile mob tablet hidden") {
		kinds[word] = notASlot
	}
	return kinds
})

// nameWords splits an id or class into lower-case words, at signs, digits and the capitals of camelCase.
func nameWords(name string) iter.Seq[string] {
	isLower := func(b byte) bool { return b >= 'a' && b <= 'z' }
	return func(yield func(string) bool) {
		for start := 0; start < len(name); {
			end := start
			for end < len(name) && isLower(name[end]|0x20) && (end == start || isLower(name[end]) || !isLower(name[end-1])) {
				end++
			}
			// Letters between digits are part of a generated name such as "c-4ad7f".
			hashed := start > 0 && name[start-1]-'0' < 10 || end+1 < len(name) && name[end]-'0' < 10 && len(strings.TrimLeft(name[end:min(end+4, len(name))], "0123456789-_ x")) > 0
			if end > start && !hashed && !yield(strings.ToLower(name[start:end])) {
				return
			}
			start = max(end, start+1)
		}
	}
}
