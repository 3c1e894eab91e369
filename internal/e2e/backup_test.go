package e2e

import (
	"strings"
	"testing"

	"sitelens/internal/testenv"
)

func TestRestoreRefusesWhileANodeRuns(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, in *install) {
		in.run("accounts", "create", "early")
		in.run("backup", "saved.db")
		in.run("accounts", "create", "late")
		worker := in.start("worker")
		worker.await("working")
		for _, running := range []*process{in.serve().process, worker} {
			if r := in.try("", "restore", "--replace", "saved.db"); r.code != 1 || !strings.Contains(r.stderr, "stop it first") {
				t.Errorf("restore: %+v", r)
			}
			running.kill()
		}
		in.run("accounts", "usage", "late")
		// PostgreSQL takes a moment to notice a killed client.
		testenv.Eventually(t, "the restore is allowed", func() bool { return in.try("", "restore", "--replace", "saved.db").code == 0 })
		if list := in.run("accounts", "list"); strings.Contains(list, "late") {
			t.Errorf("accounts:\n%s", list)
		}
	})
}

func TestBackupHoldsTheOfflineDatabase(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, in *install) {
		add := func(domain string) {
			in.run("db", "import", in.write("rows.csv", "domain,web_filtering_category\n"+domain+",Gambling\n"))
		}
		add("bets.example")
		want := in.run("db", "export")
		in.run("backup", "saved.db")
		add("later.example")
		for _, refused := range [][]string{{"restore", "saved.db"}, {"backup", "--replace", "data/domains.sldb"}} {
			if r := in.try("", refused...); r.code != 1 || !strings.Contains(r.stderr, "domains.sldb") {
				t.Errorf("%s: %+v", refused, r)
			}
		}
		if r := in.try("", "backup", "-"); r.code != 2 {
			t.Errorf("backup to standard output: %+v", r)
		}
		in.run("db", "lookup", "later.example")
		in.env["SITELENS_DATA_DIR"] += "-restored"
		in.run("restore", "saved.db")
		if got := in.run("db", "export"); got != want {
			t.Errorf("restored:\n%s\nwant:\n%s", got, want)
		}
	})
}
