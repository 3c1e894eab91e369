package cli

import (
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

// progress is a bar on standard error. A nil one does nothing.
type progress struct {
	display *mpb.Progress
	bar     *mpb.Bar
}

// progress returns nil unless standard error is a terminal. total is 0 if it is not known.
func (a *app) progress(title string, total int64) *progress {
	if !isTerminal(a.stderr) {
		return nil
	}
	counter, tail := decor.CountersNoUnit("%d/%d"), decor.AverageETA(decor.ET_STYLE_GO)
	if total == 0 {
		counter, tail = decor.CurrentNoUnit("%d"), decor.Elapsed(decor.ET_STYLE_GO)
	}
	display := mpb.New(mpb.WithOutput(a.stderr), mpb.WithWidth(40))
	return &progress{display, display.AddBar(total, mpb.PrependDecorators(decor.Name(title+" "), counter), mpb.AppendDecorators(tail))}
}

func (p *progress) add(n int) {
	if p != nil {
		p.bar.IncrBy(n)
	}
}

func (p *progress) stop() {
	if p != nil {
		p.bar.Abort(false)
		p.display.Wait()
	}
}
