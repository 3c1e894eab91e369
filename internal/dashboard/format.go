package dashboard

import (
	"bytes"
	"encoding/json"
	"html/template"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"sitelens/internal/taxonomy"
)

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"static":    staticURL,
		"args":      func(values ...any) []any { return values },
		"number":    number,
		"count":     count,
		"percent":   func(share float64) string { return strconv.FormatFloat(100*share, 'f', 0, 64) + "%" },
		"share":     share,
		"length":    length,
		"ago":       ago,
		"date":      func(t time.Time) string { return t.UTC().Format("2 Jan 2006") },
		"moment":    func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04:05 UTC") },
		"sentence":  sentence,
		"label":     label,
		"signal":    signal,
		"pieces":    func(text string) []string { return strings.Split(text, "`") },
		"odd":       func(i int) bool { return i%2 == 1 },
		"multiline": func(text string) bool { return strings.Contains(text, "\n") },
		"lower":     strings.ToLower,
		"join":      strings.Join,
		"leaf":      leaf,
		"above":     above,
		"tone":      tone,
		"indent":    indent,
	}
}

// whole reads any kind of integer, since templates do not convert between them.
func whole(n any) int64 { return reflect.Indirect(reflect.ValueOf(n)).Int() }

func number(n any) string { return humanize.Comma(whole(n)) }

// count writes a number with a noun whose plural ends in s.
func count(n any, noun string) string {
	if whole(n) != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func share(part, total any) float64 {
	return min(float64(whole(part))/float64(max(whole(total), 1)), 1)
}

func ago(t time.Time) string {
	if since := time.Since(t); since >= 0 && since < time.Second {
		return "just now"
	}
	return humanize.Time(t)
}

// length is a share as an SVG length.
func length(share float64) string { return strconv.FormatFloat(100*share, 'f', 2, 64) + "%" }

func capitalized(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// sentence turns an error's text into one. A leading host name keeps its case.
func sentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, "./_") {
		text = capitalized(text)
	}
	return strings.TrimSuffix(text, ".") + "."
}

// label makes words of a code such as "known_site" or "VERY HIGH".
func label(code string) string {
	if code == "mfa" || code == "coppa" || code == "iptc" {
		return strings.ToUpper(code)
	}
	return capitalized(strings.ToLower(strings.ReplaceAll(code, "_", " ")))
}

// signal makes words of the code in evidence such as "privacy_policy: not found".
func signal(evidence string) string {
	if code, value, ok := strings.Cut(evidence, ": "); ok && !strings.ContainsAny(code, " ./") {
		return label(code) + ": " + value
	}
	return strings.TrimSuffix(sentence(evidence), ".")
}

func tiersOf(path string) []string { return strings.Split(path, taxonomy.Separator) }

func leaf(path string) string {
	tiers := tiersOf(path)
	return tiers[len(tiers)-1]
}

// above returns the tiers of a category's path but the last.
func above(path string) string {
	tiers := tiersOf(path)
	return strings.Join(tiers[:len(tiers)-1], " › ")
}

// tone gives the colour class of a state or a risk level.
func tone(state string) string {
	switch strings.ToLower(state) {
	case "clean", "low", "low risk", "ok", "completed", "delivered", "active", "positive":
		return "good"
	case "moderate", "medium", "suspicious", "expiring":
		return "warn"
	case "high", "very high", "critical", "malicious", "failed", "disabled", "negative":
		return "bad"
	case "queued", "running", "pending":
		return "busy"
	}
	return "plain"
}

func indent(compact string) (string, error) {
	var out bytes.Buffer
	err := json.Indent(&out, []byte(strings.TrimSpace(compact)), "", "  ")
	return out.String(), err
}
