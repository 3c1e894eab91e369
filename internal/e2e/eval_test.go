package e2e

import (
	"strings"
	"testing"
)

func TestEval(t *testing.T) {
	in := newInstall(t)
	const golf = "He holed a long putt for birdie on the last green to win the golf Masters at Augusta"
	in.web.HTML("https://links.example/", "<title>Golf news</title><p>"+golf+". "+golf+".</p>")
	file := in.write("labels.csv", "My sample\n\nURL;Text;Category\n;"+golf+";golf\n;"+golf+";Pets\nlinks.example;;483\ngone.example;;Law\n")

	out := strings.Join(strings.Fields(in.run("eval", file)), " ")
	for _, want := range []string{"Rows answered 3", "Left out: ", "First answer right 0.667", "1 Pets Sports > Golf"} {
		if !strings.Contains(out, want) {
			t.Errorf("%q is missing from %s", want, out)
		}
	}
	r := in.try(`{"text":"`+golf+`","labels":["Food","Sports & Recreation"]}`, "eval", "-", "--taxonomy", "filtering", "-f", "json")
	if !strings.Contains(r.stdout, `"accuracy":1,`) {
		t.Errorf("got %+v", r)
	}
	r = in.try("text,label\nfine,Sports\nnot fine,Golfing\n", "eval", "-")
	if r.code != 1 || r.stdout != "" || !strings.Contains(r.stderr, `line 3: "Golfing" is not a category`) {
		t.Errorf("got %+v", r)
	}
}
