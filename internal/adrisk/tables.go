// Package adrisk scores a page for two risks that ad buyers screen for: that it
// is made for advertising, and that it breaks children's privacy rules. Every
// score comes with evidence that the publisher can check.
package adrisk

import (
	_ "embed"
	"sync"

	"sitelens/internal/linear"
	"sitelens/internal/phrase"
)

//go:generate go run ./gen

// Version changes with the rules or the weights, so that cached scores are not reused.
const Version = "1"

// maxTextBytes is about 5,000 words. Phrases and repeats are looked for no further.
const maxTextBytes = 32 << 10

var (
	//go:embed tables/third-parties.tsv
	thirdPartyTable []byte
	//go:embed tables/bidders.tsv
	bidderTable []byte
	//go:embed tables/vendors.tsv
	vendorTable string
	//go:embed tables/mfa-phrases.tsv
	mfaTable string
	//go:embed tables/coppa-phrases.tsv
	coppaTable string
	//go:embed tables/form-fields.tsv
	fieldTable string
	//go:embed weights/clickbait.bin
	clickbaitWeights []byte
	//go:embed weights/child-directed.bin
	childWeights []byte

	mfaPhrases     = phrasesOf(mfaTable)
	coppaPhrases   = phrasesOf(coppaTable)
	fieldPhrases   = phrasesOf(fieldTable)
	clickbaitModel = linear.BuiltIn(clickbaitWeights)
	childModel     = linear.BuiltIn(childWeights)
)

func phrasesOf(table string) func() *phrase.List {
	return sync.OnceValue(func() *phrase.List { return phrase.Parse(table) })
}

// ramp is 0 at from and 1 at to, which may be the lower, and level outside them.
func ramp(value, from, to float64) float64 { return min(max((value-from)/(to-from), 0), 1) }
