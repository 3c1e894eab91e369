package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"sitelens/internal/testenv"
)

// operatorKey is the SITELENS_API_KEY of every install.
const operatorKey = "test-operator-key"

// binary is the path of the program under test.
var binary string

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

// buildAndRun tests $SITELENS_TEST_BINARY if it is set, such as one from a release archive.
func buildAndRun(m *testing.M) int {
	if binary = os.Getenv("SITELENS_TEST_BINARY"); binary != "" {
		return m.Run()
	}
	dir, err := os.MkdirTemp("", "sitelens-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "sitelens")
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, "sitelens/cmd/sitelens").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building sitelens: %v\n%s", err, out)
		return 1
	}
	return m.Run()
}

// install is one user's sitelens: an empty data folder, and a network that ends at web.
type install struct {
	t   testing.TB
	web *testenv.Web
	dir string // the working folder; the data folder is dir/data
	// env is the whole SITELENS_ environment of the commands. Change it freely before running one.
	env map[string]string
}

func newInstall(t testing.TB) *install {
	t.Helper()
	web, dir := testenv.NewWeb(t), t.TempDir()
	return &install{t: t, web: web, dir: dir, env: map[string]string{
		"SITELENS_DATA_DIR": filepath.Join(dir, "data"),
		"SITELENS_API_KEY":  operatorKey,
		"SITELENS_OFFLINE":  "true",
		"SITELENS_PROXY":    web.ProxyURL,
		"SITELENS_CA_FILE":  web.CAFile,
	}}
}

// direct drops the proxy, for tests whose sites or receivers are loopback servers.
// Such a test must use no host name, since it would be looked up.
func (in *install) direct() *install {
	in.env["SITELENS_PROXY"], in.env["SITELENS_ALLOW_NETWORK"] = "", "127.0.0.0/8"
	return in
}

// write makes a file in the working folder and returns its path.
func (in *install) write(name, content string) string {
	in.t.Helper()
	path := filepath.Join(in.dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		in.t.Fatal(err)
	}
	return path
}

// read returns a file of the working folder.
func (in *install) read(name string) string {
	in.t.Helper()
	data, err := os.ReadFile(filepath.Join(in.dir, name))
	if err != nil {
		in.t.Fatal(err)
	}
	return string(data)
}

func (in *install) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir = in.dir
	for _, entry := range os.Environ() {
		if !strings.HasPrefix(entry, "SITELENS_") {
			cmd.Env = append(cmd.Env, entry)
		}
	}
	for name, value := range in.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// ran is a finished command.
type ran struct {
	stdout, stderr string
	code           int
}

// try runs a command with stdin as its input, whatever its exit code.
func (in *install) try(stdin string, args ...string) ran {
	in.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := in.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		in.t.Fatal(err)
	}
	return ran{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run runs a command that must succeed, and returns its output without the final newline.
func (in *install) run(args ...string) string {
	in.t.Helper()
	r := in.try("", args...)
	if r.code != 0 {
		in.t.Fatalf("sitelens %s: exit code %d\n%s%s", strings.Join(args, " "), r.code, r.stdout, r.stderr)
	}
	return strings.TrimSuffix(r.stdout, "\n")
}

// process is a command running in the background. It is killed when the test ends.
type process struct {
	t      testing.TB
	cmd    *exec.Cmd
	exited chan struct{}

	mu  sync.Mutex
	out bytes.Buffer
}

func (in *install) start(args ...string) *process {
	in.t.Helper()
	p := &process{t: in.t, cmd: in.command(context.Background(), args...), exited: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = p, p
	if err := p.cmd.Start(); err != nil {
		in.t.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	in.t.Cleanup(p.kill)
	return p
}

func (p *process) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.Write(data)
}

// output is what the process has written to both streams so far.
func (p *process) output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.String()
}

// await waits for the output to match pattern, and returns its last group.
func (p *process) await(pattern string) string {
	p.t.Helper()
	var match []string
	re := regexp.MustCompile(pattern)
	testenv.Eventually(p.t, "the output matches "+pattern, func() bool {
		select {
		case <-p.exited:
			if !re.MatchString(p.output()) {
				p.t.Fatalf("the process ended:\n%s", p.output())
			}
		default:
		}
		match = re.FindStringSubmatch(p.output())
		return match != nil
	})
	return match[len(match)-1]
}

// kill is kill -9.
func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}

// stop sends SIGTERM and returns the exit code.
func (p *process) stop() int {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}
