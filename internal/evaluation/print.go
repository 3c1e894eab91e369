package evaluation

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"
)

// listed is how many labels and confusions a table shows; JSON has them all.
const listed = 20

// WriteTable prints the report for people.
func (r Report) WriteTable(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Rows answered\t%d\n", r.Answered)
	for _, reason := range slices.Sorted(maps.Keys(r.Failed)) {
		fmt.Fprintf(w, "Left out: %s\t%d\n", reason, r.Failed[reason])
	}
	fmt.Fprintf(w, "First answer right\t%.3f\nRight in the first three\t%.3f\nTier 1 right\t%.3f\nCalibration error\t%.3f\n",
		r.Accuracy, r.FirstThree, r.TierOne, r.CalibrationError)
	fmt.Fprint(w, "\nRows\tRight\tLabel\n")
	for _, label := range r.Labels[:min(len(r.Labels), listed)] {
		fmt.Fprintf(w, "%d\t%d\t%s\n", label.Rows, label.Right, label.Name)
	}
	if len(r.Confusions) > 0 {
		fmt.Fprint(w, "\nRows\tLabel\tWrong answer\n")
	}
	for _, c := range r.Confusions[:min(len(r.Confusions), listed)] {
		fmt.Fprintf(w, "%d\t%s\t%s\n", c.Rows, c.Label, c.Answer)
	}
	return w.Flush()
}
