package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"sitelens/internal/testenv"
)

// BenchmarkFeedRebuild rebuilds 500,000 names with no rate limit. A tenth of them do not exist.
func BenchmarkFeedRebuild(b *testing.B) {
	in := newInstall(b)
	resolver := testenv.NewResolver(b, func(name string) dnsmessage.RCode {
		if strings.HasPrefix(name, "n7") {
			return dnsmessage.RCodeNameError
		}
		return dnsmessage.RCodeSuccess
	})
	var list strings.Builder
	for i := range 500_000 {
		fmt.Fprintf(&list, "n%d-%x.lure%d.example\n", i%10, i*2654435761%(1<<32), i%5000)
	}
	in.run("data", "import", "phishing", in.write("list.txt", list.String()))
	peak := regexp.MustCompile(`VmHWM:\s*(\d+) kB`)
	for b.Loop() {
		p := in.start("data", "feed", "--rebuild", "--resolver", resolver.Addr, "--feed-rate", "1000000")
		for running := true; running; {
			select {
			case <-p.exited:
				running = false
			case <-time.After(10 * time.Millisecond):
				status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid)) // Linux only
				if m := peak.FindSubmatch(status); m != nil {
					kB, _ := strconv.Atoi(string(m[1]))
					b.ReportMetric(float64(kB)/1000, "peak-MB")
				}
			}
		}
		if !strings.Contains(p.output(), "450000 of 500000") {
			b.Fatal(p.output())
		}
		b.ReportMetric((p.cmd.ProcessState.UserTime() + p.cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
	}
}
