package evaluation_test

import (
	"reflect"
	"strings"
	"testing"

	"sitelens/internal/classify"
	"sitelens/internal/evaluation"
	"sitelens/internal/taxonomy"
	"sitelens/internal/testenv"
)

func TestParseLabels(t *testing.T) {
	nodes, err := evaluation.ParseLabels(taxonomy.IABv3(), " 497 | sports>equine  sports > Horse Racing|HORSE RACING|")
	testenv.Check(t, err)
	if len(nodes) != 3 || nodes[0].ID != "497" || nodes[1] != nodes[0] || nodes[2] != nodes[0] {
		t.Errorf("got %v", nodes)
	}
	for cell, want := range map[string]string{" | ": "no label", "Sports|Knitting Cats": `"Knitting Cats" is not`} {
		if _, err := evaluation.ParseLabels(taxonomy.IABv3(), cell); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", cell, err, want)
		}
	}
}

func TestReport(t *testing.T) {
	var tally evaluation.Tally
	add := func(label, answer string, confidence float64) {
		labels, err := evaluation.ParseLabels(taxonomy.IABv3(), label)
		testenv.Check(t, err)
		nodes, err := evaluation.ParseLabels(taxonomy.IABv3(), answer)
		testenv.Check(t, err)
		var categories []classify.Category
		for _, node := range nodes {
			categories = append(categories, classify.Category{Node: node, Confidence: confidence})
		}
		tally.Add(labels, categories)
	}
	add("Sports", "Golf", 0.75)
	add("Sports", "Law|Tennis", 0.75)
	add("Golf", "Tennis", 0.1)
	add("Crime|Law", "Law", 1)
	tally.Fail("timeout")
	want := evaluation.Report{
		Answered: 4, Failed: map[string]int{"timeout": 1}, Accuracy: 0.5, FirstThree: 0.75, TierOne: 0.75, CalibrationError: 0.15,
		Labels:     []evaluation.Label{{Name: "Sports", Rows: 2, Right: 1}, {Name: "Crime", Rows: 1, Right: 1}, {Name: "Sports > Golf", Rows: 1}},
		Confusions: []evaluation.Confusion{{Label: "Sports", Answer: "Law", Rows: 1}, {Label: "Sports > Golf", Answer: "Sports > Tennis", Rows: 1}},
	}
	if got := tally.Report(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
