package adscore

import (
	"context"
	"errors"

	"sitelens/internal/llm"
	"sitelens/internal/lookup"
	"sitelens/internal/phrase"
)

const (
	judgeTask = "Estimate the chance, from 0 to 100, that this web page is made for advertising: that its text is " +
		"generic, spun, copied or padded, and exists to carry ads and not to inform. Original reporting, recipes, " +
		"reference works, shops and company pages are not, however many ads they have."
	judgedBytes = 6 << 10 // about 1,500 tokens
)

// judge returns the language model's estimate from 0 to 1, or nil if there is no model or it
// failed. It is cached apart from the score, so that a failure is asked again.
func (s *Service) judge(ctx context.Context, v *lookup.Visit) *float64 {
	if s.Model == nil {
		return nil
	}
	chance, _, err := lookup.Analyse(ctx, v, "mfa-judgement/1/"+s.Model.Version(), func(ctx context.Context, doc *lookup.Document) (float64, error) {
		var answer struct {
			Likelihood float64 `json:"likelihood"`
		}
		err := s.Model.Ask(ctx, llm.Question{
			Task:   judgeTask,
			Data:   map[string]string{"title": doc.Title, "text": phrase.Clip(doc.Text, judgedBytes)},
			Answer: llm.Object(map[string]*llm.Schema{"likelihood": llm.Integer(0, 100)}),
		}, &answer)
		return answer.Likelihood / 100, err
	})
	if err == nil {
		return &chance
	}
	if _, pageFailed := errors.AsType[*lookup.Failure](err); !pageFailed {
		s.Logger.Warn("the language model did not judge a page; using the built-in estimate", "error", err)
	}
	return nil
}
