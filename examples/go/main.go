// Usage: SITELENS_KEY=... go run ./examples/go example.com
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"time"
)

func main() {
	if err := categorize(os.Args[len(os.Args)-1]); err != nil {
		log.Fatal(err)
	}
}

func categorize(domain string) error {
	base := cmp.Or(os.Getenv("SITELENS_URL"), "http://127.0.0.1:8080")
	req, err := http.NewRequest(http.MethodGet, base+"/v1/categorize?domain="+url.QueryEscape(domain), nil)
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+os.Getenv("SITELENS_KEY"))
	reply, err := (&http.Client{Timeout: 30 * time.Second}).Do(req)
	if err != nil {
		return err
	}
	defer reply.Body.Close()

	var result struct {
		Message    string
		Categories []struct {
			Name       string
			Confidence float64
		}
	}
	if err := json.NewDecoder(reply.Body).Decode(&result); err != nil {
		return err
	}
	if reply.StatusCode != http.StatusOK {
		return errors.New(result.Message)
	}
	for _, category := range result.Categories {
		fmt.Printf("%.2f %s\n", category.Confidence, category.Name)
	}
	return nil
}
