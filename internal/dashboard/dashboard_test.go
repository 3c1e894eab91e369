package dashboard

import (
	"math"
	"math/rand/v2"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"sitelens/internal/account"
	"sitelens/internal/store"
	"sitelens/internal/testenv"
)

func TestShellReadsQuotedTextBack(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("ab'\"\\$`!*?~#&|<>(){};=-. \n\té")
	var texts, words []string
	for range 300 {
		text := make([]rune, 1+random.IntN(6))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		texts, words = append(texts, string(text)), append(words, shellQuote(string(text)))
	}
	cmd := exec.Command(testenv.Program(t, "sh"), "-c", `printf '%s\0' `+strings.Join(words, " "))
	cmd.Dir = t.TempDir()
	out, err := cmd.Output()
	testenv.Check(t, err)
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); !slices.Equal(got, texts) {
		t.Errorf("got %q, want %q", got, texts)
	}
}

func TestLooksLikeURL(t *testing.T) {
	for query, want := range map[string]bool{
		"example.com": true, "BÜCHER.example.": true, "https://intranet": true, "example.com/a?b=c": true,
		"football": false, "Hello.": false, "see example.com": false, "足球比赛。": false,
	} {
		if looksLikeURL(query) != want {
			t.Errorf("%q: want %v", query, want)
		}
	}
}

func TestUsageBlocksStackInsideThePlot(t *testing.T) {
	random, first := rand.New(rand.NewPCG(3, 4)), time.Date(2026, 2, 20, 13, 0, 0, 0, time.UTC)
	for range 200 {
		days, most := []int{7, 30, 90}[random.IntN(3)], int64(math.Pow10(random.IntN(10)))
		var ledger []store.Usage
		var total int64
		for day := range days {
			for _, endpoint := range account.PlanEndpoints()[:random.IntN(4)] {
				ledger = append(ledger, store.Usage{Day: store.Day(first.AddDate(0, 0, day)), Endpoint: endpoint, Credits: 1 + random.Int64N(most)})
				total += ledger[len(ledger)-1].Credits
			}
		}
		chart := chartUsage(ledger, first, days)
		for i, b := range chart.Blocks {
			floor := 1.0
			if i+1 < len(chart.Blocks) && chart.Blocks[i+1].Day == b.Day {
				floor = chart.Blocks[i+1].Y
			}
			if b.X <= 0 || b.X+chart.BlockWidth > 1 || b.Y < 0 || math.Abs(b.Y+b.Height-floor) > 1e-9 {
				t.Fatalf("%+v does not rest on %v", b, floor)
			}
		}
		for _, series := range chart.Endpoints {
			total -= series.Credits
		}
		if total != 0 {
			t.Fatalf("the sums are off by %d", total)
		}
	}
}

func TestPagesHoldEachRowOnce(t *testing.T) {
	for _, total := range []int{0, 1, pageSize, pageSize + 1, 3 * pageSize} {
		seen := 0
		for page := "junk"; page != ""; {
			p := newPaged[string](&request{raw: httptest.NewRequest("GET", "/?page="+page, nil)})
			for i := range total {
				p.add(strconv.Itoa(i + 1))
			}
			if total > 0 && (p.Rows[0] != strconv.Itoa(seen+1) || p.First() != seen+1) {
				t.Fatalf("page %s of %d rows starts at %s", page, total, p.Rows[0])
			}
			seen, page = p.Last(), p.Next()
		}
		if seen != total {
			t.Errorf("%d of %d rows were listed", seen, total)
		}
	}
}
