package dashboard

import (
	"slices"
	"strconv"
	"strings"

	"sitelens/internal/audience"
	"sitelens/internal/safety"
	"sitelens/internal/wire"
)

// The parts of the APIs' replies that a report shows, read as any client would read them.

type categoriesReply struct {
	Domain, Language string
	Categories       []wire.Category
	FilteringPairs   [][2]string `json:"filtering_taxonomy"`
	Explanation      map[string][]string
}

// Filtering reads the pair list.
func (c categoriesReply) Filtering() (list []wire.Category, err error) {
	for _, pair := range c.FilteringPairs {
		name := strings.TrimPrefix(pair[0], "Category name: ")
		confidence, err := strconv.ParseFloat(strings.TrimPrefix(pair[1], "Confidence: "), 64)
		if err != nil {
			return nil, err
		}
		list = append(list, wire.Category{Name: name, Confidence: confidence, Phrases: c.Explanation[name]})
	}
	return list, nil
}

type contentReply struct {
	Data struct {
		Topics   [][2]string
		Entities [][2]string `json:"Key Named Entities"`
		Personas [][2]string `json:"Likely Buyer Personas"`
		Keywords []string    `json:"Related Keywords"`
		Similar  [][2]string `json:"Similar domains"`
	}
	Sentiment struct {
		Content struct {
			Overall string `json:"overall_sentiment"`
			Tone    []string
			Summary string
		} `json:"content_sentiment"`
	} `json:"sentiment_analysis"`
}

type threatReply struct {
	Malware string
	Threat  safety.Report
}

type companyReply struct {
	Company struct {
		Name, Description, Industry string
		Employees                   string `json:"employee_range"`
		Revenue                     string `json:"revenue_range"`
		Founded                     int    `json:"founded_year"`
		Headquarters                struct{ City, State, Country string }
	}
	Firmographics struct {
		Type          string `json:"company_type"`
		BusinessModel string `json:"business_model"`
		Funding       string `json:"funding_status"`
	}
	Traffic struct {
		Rank int `json:"traffic_rank"`
	}
	Social struct {
		LinkedIn string `json:"linkedin_url"`
		Twitter  string `json:"twitter_handle"`
		GitHub   string `json:"github_org"`
	}
	Contact struct{ Emails, Phones []string }
}

// fact is one line of a card.
type fact struct{ Label, Value string }

// Facts lists what is known about the company, besides its name and description.
func (c companyReply) Facts() []fact {
	list := func(values ...string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(values), func(v string) bool { return v == "" }), ", ")
	}
	known := func(n int, text string) string {
		if n == 0 {
			return ""
		}
		return text
	}
	company, place := c.Company, c.Company.Headquarters
	return slices.DeleteFunc([]fact{
		{"Industry", company.Industry}, {"Business model", c.Firmographics.BusinessModel},
		{"Type", list(c.Firmographics.Type, c.Firmographics.Funding)}, {"Founded", known(company.Founded, strconv.Itoa(company.Founded))},
		{"Headquarters", list(place.City, place.State, place.Country)}, {"Employees", company.Employees}, {"Revenue", company.Revenue},
		{"Traffic rank", known(c.Traffic.Rank, number(c.Traffic.Rank))},
		{"Email", list(c.Contact.Emails...)}, {"Phone", list(c.Contact.Phones...)},
		{"LinkedIn", c.Social.LinkedIn}, {"X", c.Social.Twitter}, {"GitHub", c.Social.GitHub},
	}, func(f fact) bool { return f.Value == "" })
}

type audienceReply struct{ audience.Result }

// Fields groups the findings by what they are about.
func (a audienceReply) Fields() (groups [][]audience.Finding) {
	titles := map[string]string{"interests_tier1": "interests", "interests_tier2": "interests", "company_size_employees": "company size"}
	for _, finding := range a.Evidence {
		if title, ok := titles[finding.Field]; ok {
			finding.Field = title
		}
		i := slices.IndexFunc(groups, func(g []audience.Finding) bool { return g[0].Field == finding.Field })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], finding)
	}
	return groups
}
