package e2e

import (
	"bufio"
	"cmp"
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"sitelens/internal/domaindb"
	"sitelens/internal/persona"
	"sitelens/internal/taxonomy"
)

// generatedDomain has 6 to 18 random letters, which compress less than real names do.
func generatedDomain(i int) string {
	r := rand.NewPCG(uint64(i), 1)
	name := make([]byte, 6+r.Uint64()%13, 32)
	for j := range name {
		name[j] = 'a' + byte(r.Uint64()%26)
	}
	return string(name) + [...]string{".example", ".example", ".example", ".test", ".invalid", ".co.example"}[r.Uint64()%6]
}

func writeGeneratedDomains(w io.Writer, count int) error {
	var profiles []string
	for _, node := range taxonomy.IABv3().Nodes() {
		for _, filter := range taxonomy.Filtering().Nodes() {
			p := domaindb.Profile{V3: []domaindb.Label{{Name: node.Path}}, Filtering: []domaindb.Label{{Name: filter.Path}}}
			for _, v2 := range taxonomy.InV2(node) {
				p.V2 = append(p.V2, domaindb.Label{Name: v2.Path})
			}
			for _, who := range persona.For(node.ID) {
				p.Personas = append(p.Personas, who.Name)
			}
			profiles = append(profiles, `,"`+strings.Join(domaindb.Record{Profile: &p}.Cells()[1:11], `","`)+`",`)
		}
	}
	out, r := bufio.NewWriterSize(w, 1<<20), rand.New(rand.NewPCG(1, 2))
	fmt.Fprintln(out, strings.Join(domaindb.Columns(), ","))
	for i := range count {
		line := append(append(out.AvailableBuffer(), generatedDomain(i)...), profiles[r.IntN(len(profiles))]...)
		line = append(line, '0'+byte(r.IntN(8)), '.', '0'+byte(r.IntN(10)), '0'+byte(r.IntN(10)), ',', 'A'+byte(r.IntN(14)), 'A'+byte(r.IntN(14)), '\n')
		out.Write(line)
	}
	return out.Flush()
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func timeCommand(b *testing.B, in *install, name string, stdin io.Reader, args ...string) {
	cmd := in.command(b.Context(), args...)
	cmd.Stdin, cmd.Stderr = stdin, os.Stderr
	if err := cmd.Run(); err != nil {
		b.Fatal(err)
	}
	state := cmd.ProcessState
	fmt.Printf("%s: %v, %d MB of memory\n", name, state.UserTime()+state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss/1000)
}

// BenchmarkDomainDatabase imports $SITELENS_TEST_DOMAINS generated domains (default a
// million) through the binary, and compares the file with an SQLite table. Times are CPU times.
func BenchmarkDomainDatabase(b *testing.B) {
	count, _ := strconv.Atoi(cmp.Or(os.Getenv("SITELENS_TEST_DOMAINS"), "1000000"))
	in := newInstall(b)
	rows, feed := io.Pipe()
	go func() { feed.CloseWithError(writeGeneratedDomains(feed, count)) }()
	timeCommand(b, in, "db import", rows, "db", "import", "-")
	timeCommand(b, in, "db lookup", nil, "db", "lookup", generatedDomain(7))
	timeCommand(b, in, "db export", nil, "db", "export", "--format", "rpz", "--category", "adult,gambling")

	timed := func(name string, times int, work func(i int)) {
		start := processorTime()
		for i := range times {
			work(i)
		}
		fmt.Printf("%s: %v\n", name, (processorTime()-start)/time.Duration(times))
	}
	var db *domaindb.DB
	timed("open", 20, func(int) { db, _ = domaindb.Open(filepath.Join(in.dir, "data", "domains.sldb")) })
	fmt.Printf("%d domains in %d MB\n", db.Len(), db.Size()/1e6)
	names := make([]string, 200_000)
	for i := range names {
		names[i] = generatedDomain(rand.IntN(count))
	}
	ours := func(i int) {
		if _, found, err := db.Lookup(names[i]); !found {
			b.Fatal(names[i], err)
		}
	}
	timed("look-up", len(names), ours)

	path := filepath.Join(in.dir, "peer.db")
	query := sqliteCopy(b, db, path)
	info, _ := os.Stat(path)
	fmt.Printf("SQLite: %d MB\n", info.Size()/1e6)
	timed("look-up", len(names), ours)
	timed("SQLite look-up", len(names), func(i int) {
		var profile, rank int
		var country string
		if err := query.QueryRow(reversedName(names[i])).Scan(&profile, &rank, &country); err != nil {
			b.Fatal(err)
		}
	})
}

func reversedName(name string) string {
	labels := strings.Split(name, ".")
	slices.Reverse(labels)
	return strings.Join(labels, ",")
}

// sqliteCopy gives SQLite its best case: rows in key order, and a number in place of the categories.
func sqliteCopy(b *testing.B, db *domaindb.DB, path string) *sql.Stmt {
	check := func(_ any, err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	peer, err := sql.Open("sqlite", path+"?_pragma=journal_mode(off)&_pragma=synchronous(off)")
	check(nil, err)
	peer.SetMaxOpenConns(1)
	b.Cleanup(func() { peer.Close() })
	check(peer.Exec(`CREATE TABLE domains (name TEXT PRIMARY KEY, profile INT, rank INT, country TEXT) WITHOUT ROWID`))
	numbers, values := map[*domaindb.Profile]int{}, []string{}
	flush := func() {
		if len(values) > 0 {
			check(peer.Exec(`INSERT INTO domains VALUES ` + strings.Join(values, ",")))
		}
		values = values[:0]
	}
	for r, err := range db.All() {
		check(nil, err)
		if numbers[r.Profile] == 0 {
			numbers[r.Profile] = len(numbers) + 1
		}
		if values = append(values, fmt.Sprintf("('%s',%d,%d,'%s')", reversedName(r.Domain), numbers[r.Profile], r.Rank, r.Country)); len(values) == 5000 {
			flush()
		}
	}
	flush()
	query, err := peer.Prepare(`SELECT profile, rank, country FROM domains WHERE name = ?`)
	check(nil, err)
	return query
}

// BenchmarkCrawl compares `db build` with `categorize` on the same loopback home pages.
func BenchmarkCrawl(b *testing.B) {
	const count = 1000
	in := newInstall(b)
	var list strings.Builder
	for i := range count {
		fmt.Fprintf(&list, "site%d.example\n", i)
		in.web.HTML(fmt.Sprintf("https://site%d.example/", i), marathonPage)
	}
	in.write("list.txt", list.String())
	timeCommand(b, in, "categorize", nil, "categorize", "--input", "list.txt")
	timeCommand(b, in, "db build", nil, "db", "build", "--input", "list.txt")
}
