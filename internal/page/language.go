package page

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/abadojack/whatlanggo"
	"golang.org/x/text/unicode/norm"

	"sitelens/internal/phrase"
)

const (
	languageSampleBytes = 1500
	trigramSampleBytes  = 400 // whatlanggo's time grows with its input
	minTrigramLetters   = 25  // on fewer it is wrong more often than the declared language or English
)

// languageSample returns the text that best shows the page's language: prose first, labels if there is little.
func (p *Page) languageSample() string {
	var b strings.Builder
	b.Grow(languageSampleBytes + maxLabel)
	for line := range strings.Lines(p.Text) {
		if len(line) > 2*shortLine {
			// A little of many paragraphs, so that one foreign quotation cannot decide.
			b.WriteString(phrase.Clip(line, maxLabel))
			if b.WriteByte(' '); b.Len() >= languageSampleBytes {
				return b.String()
			}
		}
	}
	for _, part := range [...]string{p.Title, p.Description, p.Text, p.Navigation, p.Rest} {
		if room := languageSampleBytes - b.Len(); room > 0 {
			b.WriteString(phrase.Clip(part, room))
			b.WriteByte(' ')
		}
	}
	return b.String()
}

// DetectLanguage returns the ISO 639-1 code of a text, or "" if it has no
// letters. The hint, a tag such as "pt-BR" or "", settles close calls only:
// templates often declare a language that the text is not in.
func DetectLanguage(text, hint string) string {
	text, hint = phrase.Clip(text, languageSampleBytes), primaryLanguage(hint)
	script, letters := dominantScript(text)
	if letters == 0 {
		return ""
	}
	if len(script.languages) == len("en") {
		if script.languages == "zh" && letters < minTrigramLetters && hint == "ja" {
			return hint // a Japanese name or headline may hold no kana
		}
		return script.languages
	}
	if !strings.Contains(script.languages, hint) {
		hint = ""
	}
	text = norm.NFC.String(text) // the tables hold composed letters
	language, sure := voteByCommonWords(text, script.languages, hint)
	if sure {
		return language
	}
	likely := cmp.Or(hint, language, phrase.Clip(script.languages, len("en")))
	if script.table == unicode.Latin && letters < 4*minTrigramLetters && strings.Contains(spelledLanguages, likely) {
		return bySpelling(text, hint)
	}
	info := whatlanggo.Detect(phrase.Clip(text, trigramSampleBytes))
	if code := trigramCode(info.Lang); code != "" && (info.IsReliable() || hint == "" && language == "" && hasAccents(text) && letters >= minTrigramLetters) {
		return code
	}
	return cmp.Or(language, likely)
}

func hasAccents(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) })
}

func trigramCode(l whatlanggo.Lang) string {
	switch l {
	case whatlanggo.Pes:
		return "fa"
	case whatlanggo.Ydd:
		return "yi"
	}
	return primaryLanguage(l.Iso6391())
}

// primaryLanguage reduces a language tag to its two-letter code, or "".
func primaryLanguage(tag string) string {
	tag = lowerASCII(strings.TrimSpace(tag))
	if len(tag) < 2 || !isLetter(tag[0]) || !isLetter(tag[1]) || len(tag) > 2 && isLetter(tag[2]) {
		return ""
	}
	switch tag[:2] {
	case "nb", "nn":
		return "no"
	case "iw":
		return "he"
	case "in":
		return "id"
	}
	return strings.Clone(tag[:2])
}

// A script is a writing system with the languages written in it, the commonest first.
type script struct {
	table     *unicode.RangeTable
	languages string
	weight    int // letters of English that one character is worth
}

// dominantScript returns the script that most of the text is in, and the weight of its letters.
func dominantScript(text string) (script, int) {
	const latin, han, hiragana, katakana = 0, 1, 2, 3
	// Other scripts weigh double, since their pages are strewn with Latin names and code.
	scripts := [...]script{
		{unicode.Latin, latinLanguages, 1}, {unicode.Han, "zh", 5}, {unicode.Hiragana, "ja", 4}, {unicode.Katakana, "ja", 4},
		{unicode.Cyrillic, "ru uk bg sr mk be kk mn ky tg", 2}, {unicode.Arabic, "ar fa ur ps ug", 2}, {unicode.Hangul, "ko", 4},
		{unicode.Devanagari, "hi mr ne", 2}, {unicode.Greek, "el", 2}, {unicode.Hebrew, "he", 2}, {unicode.Thai, "th", 2},
		{unicode.Bengali, "bn", 2}, {unicode.Tamil, "ta", 2}, {unicode.Telugu, "te", 2}, {unicode.Gujarati, "gu", 2},
		{unicode.Kannada, "kn", 2}, {unicode.Malayalam, "ml", 2}, {unicode.Gurmukhi, "pa", 2}, {unicode.Oriya, "or", 2},
		{unicode.Sinhala, "si", 2}, {unicode.Myanmar, "my", 2}, {unicode.Khmer, "km", 2}, {unicode.Lao, "lo", 2},
		{unicode.Georgian, "ka", 2}, {unicode.Armenian, "hy", 2}, {unicode.Ethiopic, "am", 3}, {unicode.Tibetan, "bo", 2},
		{unicode.Thaana, "dv", 2},
	}
	var counts [len(scripts)]int
	last := latin
	for _, r := range text {
		if r < utf8.RuneSelf {
			if isLetter(byte(r)) {
				counts[latin]++
			}
			continue
		}
		for i := range scripts {
			if at := (last + i) % len(scripts); unicode.Is(scripts[at].table, r) {
				counts[at] += scripts[at].weight
				last = at
				break
			}
		}
	}
	if kana := counts[hiragana] + counts[katakana]; kana*15 > counts[han] {
		counts[hiragana], counts[han], counts[katakana] = kana+counts[han], 0, 0
	}
	best := latin
	for i, n := range counts {
		if n > counts[best] {
			best = i
		}
	}
	return scripts[best], counts[best]
}
