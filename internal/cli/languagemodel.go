package cli

import (
	"github.com/spf13/pflag"

	"sitelens/internal/llm"
)

func (a *app) languageModelFlags(flags *pflag.FlagSet) {
	flagGroup(flags, "Language model", func(f *pflag.FlagSet) {
		cfg := settings[llm.Config](a)
		f.StringVar(&cfg.URL, "llm-url", "", "OpenAI-compatible `URL` that is sent page text, such as http://localhost:8081/v1 (default: none)")
		f.StringVar(&cfg.Model, "llm-model", "", "the model's `name` there")
		f.StringVar(&cfg.Key, "llm-key", "", "its API `key`; better set as SITELENS_LLM_KEY")
		f.DurationVar(&cfg.Timeout, "llm-timeout", llm.DefaultTimeout, "how long to wait before giving the built-in answer")
	})
}

// languageModel is nil unless the operator named one.
func (a *app) languageModel() (*llm.Client, error) {
	return lazy(a, func() (*llm.Client, error) {
		cfg := settings[llm.Config](a)
		if cfg.URL == "" {
			return nil, nil
		}
		network, err := a.network()
		if err != nil {
			return nil, err
		}
		client, err := llm.New(*cfg, network.Trusted())
		if err != nil {
			return nil, usageError("--llm-url: %w", err)
		}
		return client, nil
	})
}
