package textual

import "strings"

// tagsNames reports whether the tagger is good enough in a language. docs/text-analysis.md has the figures.
func tagsNames(language string) bool { return among(language, "en de es fr it nl pl pt") }

// judgesSentiment does the same for sentiment.
func judgesSentiment(language string) bool {
	return among(language, "en ar bg cs da de el es fa fr he hi hu id it ja nl no pt ru sk sv th tr ur zh")
}

// among reports whether a word is in a list with spaces between its words.
func among(word, list string) bool {
	for listed := range strings.SplitSeq(list, " ") {
		if listed == word {
			return true
		}
	}
	return false
}
