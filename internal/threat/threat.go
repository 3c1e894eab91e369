// Package threat looks for signs of phishing, scams and miners in an address and
// in a page. It needs no list, so it can tell of what no list has yet.
package threat

// Kind is a stable code for a kind of evidence.
type Kind string

// The kinds.
const (
	Listed            Kind = "listed"
	Homograph         Kind = "homograph_host"
	Lookalike         Kind = "lookalike_host"
	SuspiciousAddress Kind = "suspicious_address"
	BrandForm         Kind = "brand_impersonation"
	CredentialTheft   Kind = "credential_theft"
	FakeSupport       Kind = "fake_support_alert"
	FakeCheck         Kind = "fake_verification"
	Miner             Kind = "miner"
)

// Finding is one piece of evidence. It holds no query, so it may be stored.
type Finding struct {
	Kind   Kind   `json:"kind"`
	Detail string `json:"detail"`
	// Certain is set if this alone justifies blocking, and unset if it only calls for a look.
	Certain bool `json:"certain"`
}
