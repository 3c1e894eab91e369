package classify

import (
	"errors"

	"sitelens/internal/page"
)

var errNoWeights = errors.New("this build has no model weights")

// Model is the built-in classifier. It is safe for concurrent use.
type Model struct{}

// Load returns the built-in model.
func Load() (*Model, error) { return nil, errNoWeights }

// Version changes whenever the weights do.
func (m *Model) Version() string { return "" }

// Text classifies plain text.
func (m *Model) Text(string, Options) (Result, error) { return Result{}, errNoWeights }

// Page classifies a parsed page.
func (m *Model) Page(*page.Page, Options) (Result, error) { return Result{}, errNoWeights }
