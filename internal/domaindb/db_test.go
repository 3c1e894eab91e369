package domaindb

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sitelens/internal/weburl"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, path string, runBytes int, records ...Record) {
	w := must(Create(path))
	defer w.Close()
	w.sorter.runBytes = runBytes
	for _, r := range records {
		must(0, w.Add(r))
	}
	must(w.Commit(t.Context(), false))
}

func readAll(path string) (records []Record, _ error) {
	db, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	for r, err := range db.All() {
		if err != nil {
			return nil, err
		}
		records = append(records, r)
	}
	return records, nil
}

func TestBehavesLikeAMap(t *testing.T) {
	names := rapid.StringMatching(`([ab]{1,2}\.)?[ab](-?[ab]){0,3}\.(test|a-long-registry\.example)`)
	record := rapid.Custom(func(t *rapid.T) Record {
		r := Record{Domain: names.Draw(t, "name"), Country: rapid.SampledFrom([]string{"", "DE"}).Draw(t, "country"), Profile: &Profile{
			V3: []Label{{rapid.StringN(1, 2, -1).Draw(t, "label"), float64(rapid.IntRange(0, 20).Draw(t, "confidence")) / 20}},
		}}
		if r.Ranked = rapid.Bool().Draw(t, "ranked"); r.Ranked {
			r.Rank = rapid.IntRange(0, 1000).Draw(t, "rank")
		}
		return r
	})
	for seed := range 10 {
		path, want := filepath.Join(t.TempDir(), "db"), map[string]Record{}
		for round := range 2 {
			records := rapid.SliceOfN(record, 300, 600).Example(2*seed + round)
			write(t, path, 100<<seed, records...)
			for _, r := range records {
				want[r.Domain] = r
			}
		}
		got := must(readAll(path))
		if sorted := slices.SortedFunc(maps.Values(want), func(a, b Record) int { return Compare(a.Domain, b.Domain) }); !reflect.DeepEqual(got, sorted) {
			t.Fatalf("seed %d: read %d records that differ from the %d written", seed, len(got), len(sorted))
		}
		db := must(Open(path))
		for i := range 200 {
			name := names.Example(i)
			if r, _, err := db.Lookup(name); err != nil || !reflect.DeepEqual(r, want[name]) {
				t.Fatalf("%s: got %+v, %v; want %+v", name, r, err, want[name])
			}
		}
		db.Close()
	}
}

func TestProfilesBeyondTheSharedTable(t *testing.T) {
	records := make([]Record, maxShared+100)
	for i := range records {
		records[i] = Record{Domain: fmt.Sprintf("d%07d.test", i), Profile: &Profile{Personas: []string{fmt.Sprint(i / 1000), fmt.Sprint(i % 1000)}}}
	}
	path := filepath.Join(t.TempDir(), "db")
	write(t, path, defaultRunBytes, records...)
	if got := must(readAll(path)); !reflect.DeepEqual(got[maxShared-100:], records[maxShared-100:]) {
		t.Error("the records differ")
	}
}

func TestLeaders(t *testing.T) {
	var records []Record
	for i := range 100 {
		records = append(records, Record{Domain: fmt.Sprintf("d%d.test", i), Rank: i, Ranked: true, Profile: &Profile{V3: []Label{{Name: "Pets"}}}})
	}
	path := filepath.Join(t.TempDir(), "db")
	write(t, path, defaultRunBytes, records...)
	db := must(Open(path))
	defer db.Close()
	if got := db.Leaders("Pets"); len(got) != leadersKept || got[0] != "d99.test" || got[31] != "d68.test" {
		t.Errorf("got %v", got)
	}
}

func TestNoDamageGoesUnnoticed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "db")
	write(t, path, defaultRunBytes, Record{Domain: "a.test", Profile: &Profile{V3: []Label{{Name: "Pets"}}}})
	want, whole := must(readAll(path)), must(os.ReadFile(path))
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 0x04
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			must(0, os.WriteFile(path, damaged, 0o600))
			if got, err := readAll(path); err == nil && !reflect.DeepEqual(got, want) {
				t.Errorf("damage at byte %d gave %+v", i, got)
			}
		}
	}
}

// A file of version 1 must open in every later release.
func TestOpensVersion1(t *testing.T) {
	db := must(Open("testdata/version1.sldb"))
	defer db.Close()
	r, found, err := db.Lookup("www.bikes.example")
	if !found || strings.Join(r.Cells(), ",") != "bikes.example,,,,,Sports,Cycling,,,Shopping,Commuter,4.5,NL" {
		t.Errorf("got %+v, %v", r, err)
	}
}

func importCSV(t testing.TB, file string) (exported, bad string, err error) {
	path := filepath.Join(t.TempDir(), "db")
	w := must(Create(path))
	defer w.Close()
	_, lines, err := w.ImportCSV(t.Context(), strings.NewReader(file))
	if err != nil {
		return "", lines.String(), err
	}
	must(w.Commit(t.Context(), true))
	db := must(Open(path))
	defer db.Close()
	var out strings.Builder
	err = WriteCSV(&out, db.All())
	return out.String(), lines.String(), err
}

func TestCSV(t *testing.T) {
	header := strings.Join(Columns(), ",") + "\n"
	const rows = "bikes.example,Sports,Cycling,,,Travel|Sports,|Cycling,,,Shopping|Podcasts,Commuter|Racer,4.25,NL\n" +
		"xn--bcher-kva.example,,,,,Sports|Sports,Equine Sports|Golf,Horse Racing,,,,0,\n"
	for name, file := range map[string]string{
		"as exported": header + rows,
		"as saved":    "\ufeffOur domains\r\n\r\n" + strings.NewReplacer(",", ";", "\n", "\r\n", "4.25", "4,25", "Cycling", "cycling").Replace(strings.ToUpper(header)+rows),
		"each name once": header + "BÜCHER.example.,,,,,Sports,Equine Sports|Golf,Horse Racing,,,,0.00,\n" +
			"https://www.bikes.example/,Sports,Cycling,,,Travel | Sports,Cycling,,,shopping|Podcasts,Commuter | Racer,4.25,NL\n",
	} {
		if got, bad, err := importCSV(t, file); got != header+rows || bad != "" {
			t.Errorf("%s: got %s, %s, %v", name, got, bad, err)
		}
	}
	for _, line := range []string{"no domain,Pets", "10.0.0.1,Pets", "8.0.0.0.10.rpz-ip,Pets", "a.example/food,Pets", "a.example", "a.example,Pets,,,,,,,,,,11", "a.example,,Cats"} {
		if got, bad, _ := importCSV(t, header+rows+line+"\n"); got != header+rows || !strings.HasPrefix(bad, "line 4: ") {
			t.Errorf("%s: got %s, %q", line, got, bad)
		}
	}
	for _, file := range []string{"", header, "a.example\nb.example\n", "domain,rank\na.example,1\n"} {
		if _, _, err := importCSV(t, file); err == nil {
			t.Errorf("%q was imported", file)
		}
	}
}

func FuzzRow(f *testing.F) {
	f.Add("a-1.example", "Sports|Pets", "Golf||Cats", "x")
	f.Fuzz(func(t *testing.T, name, tier1, tier2, tier3 string) {
		if target, err := weburl.Parse(name); plainName(name) && (err != nil || target.Hostname() != name) {
			t.Errorf("%q is not in normal form", name)
		}
		r, err := newRowReader().record([]string{name, "", "", "", "", tier1, tier2, tier3, "", "", "", "", ""})
		if err == nil {
			tables := newTables()
			if back := must(readProfile(tables.appendProfile(nil, r.Profile), tables.terms)); !slices.Equal(back.V3, r.V3) {
				t.Errorf("%v came back as %v", r.V3, back.V3)
			}
		}
		_, _ = readProfile([]byte(tier1), []string{""})
	})
}

// FuzzFile changes bytes and then mends the checksums, as a faulty writer would.
func FuzzFile(f *testing.F) {
	path := filepath.Join(f.TempDir(), "domains.sldb")
	profile := &Profile{V3: []Label{{"Pets", 0.5}}, Personas: []string{"Owner"}}
	write(f, path, defaultRunBytes, Record{Domain: "a.example", Profile: profile}, Record{Domain: "b.a.example", Profile: profile, Country: "NL"})
	good := must(os.ReadFile(path))
	blockEnd := int(binary.LittleEndian.Uint64(good[len(good)-footerBytes:]))
	f.Add(uint8(headerBytes), []byte{0xff})
	f.Add(uint8(blockEnd), []byte{0, 1})
	f.Fuzz(func(_ *testing.T, at uint8, patch []byte) {
		data := slices.Clone(good)
		copy(data[int(at)%len(data):], patch)
		for _, part := range [][]byte{data[headerBytes:blockEnd], data[blockEnd:]} {
			end := len(part) - checksumBytes
			binary.LittleEndian.PutUint32(part[end:], checksum(0, part[:end]))
		}
		must(0, os.WriteFile(path, data, 0o600))
		_, _ = readAll(path)
		if db, err := Open(path); err == nil {
			_, _, _ = db.Lookup("b.a.example")
			must(0, db.Close())
		}
	})
}
