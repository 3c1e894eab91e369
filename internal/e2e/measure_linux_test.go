package e2e

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"sitelens/internal/testenv"
)

// footprint is what a process has used so far.
type footprint struct {
	cpu            time.Duration
	residentMB     float64
	peakResidentMB float64
	descriptors    int
}

func (p *process) footprint() footprint {
	p.t.Helper()
	dir := fmt.Sprintf("/proc/%d/", p.cmd.Process.Pid)
	stat, err := os.ReadFile(dir + "stat")
	testenv.Check(p.t, err)
	status, err := os.ReadFile(dir + "status")
	testenv.Check(p.t, err)
	open, err := os.ReadDir(dir + "fd")
	testenv.Check(p.t, err)

	const tick = 10 * time.Millisecond
	fields := strings.Fields(string(stat))
	return footprint{
		cpu:            time.Duration(number(fields[13], `\d+`)+number(fields[14], `\d+`)) * tick,
		residentMB:     number(string(status), `VmRSS:\s*(\d+)`) / 1024,
		peakResidentMB: number(string(status), `VmHWM:\s*(\d+)`) / 1024,
		descriptors:    len(open),
	}
}

// number reads the last group of pattern's first match in text.
func number(text, pattern string) float64 {
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		panic(fmt.Sprintf("no %s in %s", pattern, text))
	}
	value, _ := strconv.ParseFloat(match[len(match)-1], 64)
	return value
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// measureServer runs work, which handles count items, and reports the server's share.
func measureServer(b *testing.B, n *node, count int, work func()) {
	b.Helper()
	before, start := n.footprint(), time.Now()
	work()
	after := n.footprint()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(count)/time.Since(start).Seconds(), "items/s")
	b.ReportMetric(milliseconds(after.cpu-before.cpu)/float64(count), "cpu-ms/item")
	b.ReportMetric(after.peakResidentMB, "peak-MB")
}

// measureCalls makes count calls from several callers, after one to warm up.
func measureCalls(b *testing.B, n *node, callers, count int, call func(i int) reply) {
	b.Helper()
	call(count)
	var (
		next, answered atomic.Int64
		group          sync.WaitGroup
		took           = make([]time.Duration, count)
	)
	measureServer(b, n, count, func() {
		for range callers {
			group.Go(func() {
				for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
					start := time.Now()
					r := call(i)
					took[i] = time.Since(start)
					if r.status == 200 {
						answered.Add(1)
					} else if !slices.Contains([]int{410, 411, 422}, r.status) {
						b.Errorf("status %d: %s", r.status, r.body)
					}
				}
			})
		}
		group.Wait()
	})
	if answered.Load() < int64(count)*3/4 {
		b.Errorf("only %d of %d calls were answered", answered.Load(), count)
	}
	slices.Sort(took)
	b.ReportMetric(milliseconds(took[count/2]), "p50-ms")
	b.ReportMetric(milliseconds(took[count*99/100]), "p99-ms")
}

// measureCommand runs a command that handles count items, start-up included.
func measureCommand(b *testing.B, in *install, count int, args ...string) {
	b.Helper()
	start := time.Now()
	p := in.start(append(args, "--output", os.DevNull)...)
	// The kernel's own peak for a child starts from its parent's, so it is sampled.
	var peakMB float64
	for running := true; running; {
		if status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid)); strings.Contains(string(status), "VmHWM") {
			peakMB = number(string(status), `VmHWM:\s*(\d+)`) / 1024
		}
		select {
		case <-p.exited:
			running = false
		case <-time.After(5 * time.Millisecond):
		}
	}
	state := p.cmd.ProcessState
	if code := state.Sys().(syscall.WaitStatus).ExitStatus(); code != 0 && code != 3 {
		b.Fatalf("exit code %d: %s", code, p.output())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(count)/time.Since(start).Seconds(), "items/s")
	b.ReportMetric(milliseconds(state.UserTime()+state.SystemTime())/float64(count), "cpu-ms/item")
	b.ReportMetric(peakMB, "peak-MB")
}
