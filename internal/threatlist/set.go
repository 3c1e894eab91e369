package threatlist

import (
	"context"
	"errors"
	"time"

	"sitelens/internal/sources"
)

// Set is all the threat lists, installed or not.
type Set struct{ members []member }

type member struct {
	handle            *sources.Handle[*List]
	publisher, threat string
}

// Installed is a list that has a copy.
type Installed struct {
	sources.Copy[*List]
	// Source is its name in the commands, and Publisher its name in prose.
	Source, Publisher string
	// Threat says what its entries are listed for.
	Threat string
}

// Register adds the threat lists to m.
func Register(m *sources.Manager) *Set {
	s := &Set{}
	add := func(publisher, threat string, own bool, info sources.Info) {
		s.members = append(s.members, member{publisher: publisher, threat: threat, handle: sources.Register(m, sources.Source[*List]{
			Info:    info,
			Convert: func(in *sources.Input) ([]byte, int, error) { return convert(in, own) },
			Load:    func(data []byte) (*List, error) { return &List{rows: data, own: own}, nil },
		})})
	}
	add("Phishing.Database", "phishing", false, sources.Info{
		Name: "phishing", Title: "Phishing domains (Phishing.Database)", Terms: "MIT",
		URL: "https://phish.co.za/latest/phishing-domains-ACTIVE.txt", Every: 6 * time.Hour,
	})
	add("URLhaus", "malware", false, sources.Info{
		Name: "urlhaus", Title: "Malware URLs (URLhaus)", Terms: "abuse.ch fair use; needs a key", Every: time.Hour,
	})
	add("PhishTank", "phishing", false, sources.Info{
		Name: "phishtank", Title: "Phishing URLs (PhishTank)", Terms: "PhishTank's terms", OptIn: true,
		URL: "https://data.phishtank.com/data/online-valid.csv.gz", Every: 12 * time.Hour, // a few a day are allowed without a key
	})
	add("the operator's list", "phishing or malware", true, sources.Info{
		Name: "blocklist", Title: "Your own lists of hostile hosts and URLs", Every: time.Hour,
	})
	return s
}

// Installed returns the lists that have a copy.
func (s *Set) Installed(ctx context.Context) ([]Installed, error) {
	var lists []Installed
	for _, m := range s.members {
		c, err := m.handle.Get(ctx)
		if errors.Is(err, sources.ErrMissing) {
			continue
		} else if err != nil {
			return nil, err
		}
		lists = append(lists, Installed{Copy: c, Source: m.handle.Name(), Publisher: m.publisher, Threat: m.threat})
	}
	return lists, nil
}
