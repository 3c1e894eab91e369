package e2e

const (
	footballText = "The striker scored twice in the second half as United won the derby 3-1. The goalkeeper saved a penalty, " +
		"and the manager praised his midfield after a win that lifts the football club to the top of the league table."
	soupText = "This tomato soup recipe takes thirty minutes. Fry the onions and garlic in olive oil, add the tomatoes and stock, " +
		"simmer, then blend until smooth. Season with salt and pepper and serve with fresh bread."
)

// article is a small page about one thing.
func article(title, text string) string {
	return "<!doctype html><html><head><title>" + title + "</title></head><body><main><h1>" + title + "</h1><p>" + text + "</p></main></body></html>"
}

func footballPage() string { return article("United win the derby", footballText) }
func soupPage() string     { return article("Tomato soup recipe", soupText) }
