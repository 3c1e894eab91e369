// Package e2e holds the tests that run the built binary as its users do.
package e2e
