package page

import (
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"sitelens/internal/testenv"
)

func TestLanguageOfAFewWords(t *testing.T) {
	for text, want := range map[string]string{
		"Aprende a cocinar paella valenciana": "es", "Kinder Spiele kostenlos online spielen": "de", "iPhone 15 Pro review": "en",
		"recettes faciles": "fr", "tanie loty": "pl", "Python": "en", "best mortgage rates": "en", "Nike Air Max": "en",
	} {
		if got := DetectLanguage(text, ""); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestDecomposedAccentsGiveTheSameLanguage(t *testing.T) {
	for _, text := range []string{
		"công thức nấu ăn", "příští týden", "crème brûlée à l'érable", "güzel çiçekler", "ćwiczenia na pamięć", "förändringar på väg",
		"Ce téléphone a été réparé là où il était tombé", "új könyvek és játékok", "її найкращий український",
	} {
		if got, want := DetectLanguage(norm.NFD.String(text), ""), DetectLanguage(text, ""); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestLanguageOfThreeWordsAccuracy(t *testing.T) {
	var foreign, english tally
	for _, row := range testenv.Dataset[testenv.Example](t, "sib200", "dev") {
		if words, want := strings.Fields(row.Text), primaryLanguage(row.Lang); len(words) > 5 && strings.Contains(spelledLanguages, want+" ") {
			foreign.count(DetectLanguage(strings.Join(words[2:5], " "), "") == want)
		}
	}
	for _, row := range testenv.Dataset[testenv.Example](t, "weborganizer", "dev") {
		words := strings.Fields(row.Text)
		if got := DetectLanguage(strings.Join(words[:min(3, len(words))], " "), ""); got != "" {
			english.count(got == "en")
		}
	}
	foreign.require(t, "language of three words, 24 languages", 0.8)
	english.require(t, "language of the first three words of English pages", 0.9)
}
