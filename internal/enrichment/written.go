package enrichment

import (
	"context"
	"slices"

	"sitelens/internal/classify"
	"sitelens/internal/llm"
	"sitelens/internal/lookup"
	"sitelens/internal/persona"
	"sitelens/internal/phrase"
)

const (
	promptBytes = 3000 // of page text: about 750 tokens

	task = "Describe a web page for a sales analyst. Choose the category that fits it best. Summarise it in one or two sentences. " +
		"Choose up to three kinds of reader, and say in one sentence what on the page would interest each. Describe up to three of its topics in one sentence each. Write in English."
)

// writing is the language model's answer.
type writing struct {
	Category string     `json:"category"`
	Summary  string     `json:"summary"`
	Personas []Reasoned `json:"personas"`
	Topics   []Reasoned `json:"topics"`
}

// addWritten leaves r as it is, and says why, unless the model gives a sound answer in time.
func (s *Service) addWritten(ctx context.Context, r *Result, v *lookup.Visit, reading pageReading) {
	w, _, err := lookup.Analyse(ctx, v, "written/1/"+s.cfg.LanguageModel.Version(), func(ctx context.Context, doc *lookup.Document) (writing, error) {
		return s.write(ctx, doc, reading, s.ownCategories(doc, r.Categories))
	})
	if r.Sources.LanguageModel = llm.Outcome(err); err != nil {
		why := r.Sources.LanguageModel
		if v.Fetches() {
			why = err.Error() // it may quote the prompt, which is otherwise a caller's text
		}
		s.cfg.Logger.Warn("the language model's answer was not used", "error", why)
		return
	}
	r.Text.Summary, r.Text.Topics = w.Summary, slices.Clone(r.Text.Topics)
	for i, topic := range r.Text.Topics {
		if at := indexOf(w.Topics, topic.Title); at >= 0 {
			r.Text.Topics[i].Description = w.Topics[at].Reason
		}
	}
	// The choices were among the page's own categories, which an override outranks.
	if r.Categories.Source == lookup.SourceOverride {
		return
	}
	r.Chosen = w.Category
	others := slices.DeleteFunc(r.Personas, func(p Reasoned) bool { return indexOf(w.Personas, p.Name) >= 0 })
	r.Personas = slices.Concat(w.Personas, others[:min(len(others), maxPersonas-len(w.Personas))])
}

func indexOf(list []Reasoned, name string) int {
	return slices.IndexFunc(list, func(r Reasoned) bool { return r.Name == name })
}

func (s *Service) write(ctx context.Context, doc *lookup.Document, reading pageReading, candidates []classify.Category) (w writing, err error) {
	if len(candidates) == 0 {
		return w, llm.ErrUnavailable
	}
	var categories, topics []string
	for _, c := range candidates {
		categories = append(categories, c.Path)
	}
	for _, topic := range reading.Text.Topics {
		topics = append(topics, topic.Title)
	}
	members := map[string]*llm.Schema{"category": llm.OneOf(categories...), "summary": llm.Text()}
	// Topic titles come from the page, so they travel with it and stay out of the schema, which is part of the instruction.
	members["topics"] = llm.List(llm.Object(map[string]*llm.Schema{"name": llm.Text(), "reason": llm.Text()}), 3)
	if names := persona.Names(persona.Rank(candidates)); len(names) > 0 {
		members["personas"] = llm.List(llm.Object(map[string]*llm.Schema{"name": llm.OneOf(names...), "reason": llm.Text()}), 3)
	}
	title, description, text := phrase.Clip(doc.Title, 200), phrase.Clip(doc.Description, 500), phrase.Clip(doc.Text, promptBytes)
	err = s.cfg.LanguageModel.Ask(ctx, llm.Question{
		Task: task, Answer: llm.Object(members),
		Data: map[string]any{"title": title, "description": description, "text": text, "topics": topics},
	}, &w)
	if err != nil {
		return w, err
	}

	source := newGrounds(s.cfg.Model.Encoder(), title+"\n"+description+"\n"+text, doc.Language, slices.Concat(categories, topics))
	if w.Summary = source.supported(w.Summary, ""); w.Summary == "" {
		return w, llm.ErrInvalid
	}
	sound := func(list []Reasoned) (kept []Reasoned) {
		for _, item := range list {
			if item.Reason = source.supported(item.Reason, item.Name); item.Reason != "" && indexOf(kept, item.Name) < 0 {
				kept = append(kept, item)
			}
		}
		return kept
	}
	w.Personas = sound(w.Personas)
	w.Topics = sound(slices.DeleteFunc(w.Topics, func(t Reasoned) bool { return !slices.Contains(topics, t.Name) }))
	return w, nil
}
