package e2e

import (
	"database/sql"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	_ "modernc.org/sqlite"

	"sitelens/internal/testenv"
)

// ownPostgres starts a cluster for one test. control runs pg_ctl on it.
func ownPostgres(t *testing.T) (url string, control func(args ...string)) {
	t.Helper()
	out, err := exec.Command(testenv.Program(t, "pg_config"), "--bindir").Output()
	testenv.Check(t, err)
	bin := strings.TrimSpace(string(out))
	initdb := testenv.Program(t, filepath.Join(bin, "initdb"))
	dir, err := os.MkdirTemp("", "sitelens-postgres") //nolint:usetesting // t.TempDir's parent is closed to other users
	testenv.Check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	var user *syscall.Credential
	if os.Getuid() == 0 { // PostgreSQL refuses to run as root
		const nobody = 65534
		user = &syscall.Credential{Uid: nobody, Gid: nobody}
		testenv.Check(t, os.Chown(dir, nobody, nobody))
	}
	run := func(program string, args ...string) {
		cmd := exec.Command(program, append([]string{"-D", filepath.Join(dir, "data")}, args...)...)
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: user}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", cmd.Args, err, out)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testenv.Check(t, err)
	port := listener.Addr().(*net.TCPAddr).Port
	testenv.Check(t, listener.Close())

	run(initdb, "--auth=trust", "--username=postgres", "--no-sync")
	control = func(args ...string) {
		options := fmt.Sprintf("-p %d -h 127.0.0.1 -k %s", port, dir)
		run(filepath.Join(bin, "pg_ctl"), append([]string{"-l", filepath.Join(dir, "log"), "-o", options}, args...)...)
	}
	control("start")
	t.Cleanup(func() { control("stop", "-m", "immediate") })
	return fmt.Sprintf("postgres://postgres@127.0.0.1:%d/postgres?sslmode=disable", port), control
}

func TestPostgresRestartLosesNothing(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	url, control := ownPostgres(t)
	in.env["SITELENS_DATABASE"] = url
	audit := newBatchAudit(t, in)
	n := in.serve().as(audit.key)
	in.start("worker").await("working")

	for _, mode := range []string{"fast", "immediate"} { // a clean stop, then a crash
		for range 4 {
			audit.send(n)
		}
		control("stop", "-m", mode)
		n.get("/readyz").expect(http.StatusServiceUnavailable)
		if r := n.categorizeText(soupText); r.status < http.StatusInternalServerError || audit.send(n) {
			t.Errorf("with no database: %d %s", r.status, r.body)
		}
		time.Sleep(time.Second)
		control("start")
		testenv.Eventually(t, "the server to recover", func() bool { return n.get("/v1/usage").status == http.StatusOK })
	}
	audit.check(n, 0)
}

// A limit on file size fails writes part of the way through, as a full disk does, and needs no privileges.
func TestFullDiskGivesErrorsAndNoCorruption(t *testing.T) {
	t.Parallel()
	in := newInstall(t)
	audit := newBatchAudit(t, in)
	n := in.serve().as(audit.key)
	database := filepath.Join(in.env["SITELENS_DATA_DIR"], "sitelens.db")
	limitFiles := func(bytes uint64) {
		testenv.Check(t, unix.Prlimit(n.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}

	limitFiles(1_000_000)
	testenv.Eventually(t, "a batch to be refused", func() bool { return !audit.send(n) })
	paid := 0
	testenv.Eventually(t, "a call to be refused", func() bool {
		r := n.categorizeText(soupText)
		if r.status == http.StatusOK {
			paid++
		}
		return r.status >= http.StatusInternalServerError
	})
	n.get("/v1/usage").expect(200) // reading still works
	time.Sleep(time.Second)        // rows and jobs run into the limit too
	if len(audit.accepted) == 0 {
		t.Fatal("the disk was full from the start")
	}

	limitFiles(unix.RLIM_INFINITY)
	audit.check(n, paid)
	n.kill()
	db, err := sql.Open("sqlite", database)
	testenv.Check(t, err)
	defer db.Close()
	var verdict string
	if err := db.QueryRow("PRAGMA integrity_check").Scan(&verdict); verdict != "ok" {
		t.Errorf("integrity check: %q, %v", verdict, err)
	}
}
