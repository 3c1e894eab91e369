// Command release builds the archives of a release, with their checksums.
// Run it from the repository's top folder: go run ./packaging/release VERSION
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	out := flag.String("out", "dist", "folder for the archives")
	targets := flag.String("targets", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64", "systems to build for")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 {
		log.Fatal("usage: go run ./packaging/release [-out FOLDER] [-targets OS/ARCH,...] VERSION")
	}
	if err := release(flag.Arg(0), *out, strings.Split(*targets, ",")); err != nil {
		log.Fatal(err)
	}
}

func release(version, out string, targets []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, target := range targets {
		goos, goarch, _ := strings.Cut(target, "/")
		name, archive, err := build(version, goos, goarch)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), archive, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// build returns an archive that unpacks into one folder of the same name.
func build(version, goos, goarch string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "sitelens-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	name = fmt.Sprintf("sitelens_%s_%s_%s", version, goos, goarch)
	dir := filepath.Join(stage, name)

	cmd := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X sitelens/internal/cli.version="+version, "-o", dir+"/", "./cmd/sitelens")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch), os.Stderr
	if err := cmd.Run(); err != nil {
		return "", nil, err
	}
	if err := addDocuments(dir); err != nil {
		return "", nil, err
	}
	if goos == "windows" {
		archive, err = zipped(os.DirFS(stage))
		return name + ".zip", archive, err
	}
	archive, err = tarred(os.DirFS(stage))
	return name + ".tar.gz", archive, err
}

func addDocuments(dir string) error {
	for _, folder := range []string{"docs", "examples"} {
		if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS(folder)); err != nil {
			return err
		}
	}
	for _, file := range []string{"README.md", "LICENSE", "NOTICE", "CHANGELOG.md", "api/openapi.yaml", "packaging/sitelens.service"} {
		data, err := os.ReadFile(file)
		path := filepath.Join(dir, file)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

func zipped(files fs.FS) ([]byte, error) {
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	err := errors.Join(w.AddFS(files), w.Close())
	return buf.Bytes(), err
}

func tarred(files fs.FS) ([]byte, error) {
	var buf bytes.Buffer
	packer := gzip.NewWriter(&buf)
	w := tar.NewWriter(packer)
	err := errors.Join(w.AddFS(files), w.Close(), packer.Close())
	return buf.Bytes(), err
}
