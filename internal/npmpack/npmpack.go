// Package npmpack reads pinned npm packages for the programs that go generate runs.
// It is not part of the sitelens binary.
package npmpack

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ReadJSON decodes one file of a package, named as name@version, into value. It needs npm on PATH.
func ReadJSON(ctx context.Context, pkg, file string, value any) error {
	dir, err := os.MkdirTemp("", "npmpack")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	pack := exec.CommandContext(ctx, "npm", "pack", "--silent", "--pack-destination", dir, pkg)
	pack.Stderr = os.Stderr
	name, err := pack.Output()
	if err != nil {
		return fmt.Errorf("npm pack %s: %w", pkg, err)
	}
	tarball, err := os.Open(filepath.Join(dir, strings.TrimSpace(string(name))))
	if err != nil {
		return err
	}
	defer func() { _ = tarball.Close() }()
	unzipped, err := gzip.NewReader(tarball)
	if err != nil {
		return fmt.Errorf("%s: %w", pkg, err)
	}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if err != nil {
			return fmt.Errorf("looking for %s in %s: %w", file, pkg, err)
		}
		if header.Name == "package/"+file {
			return json.NewDecoder(archive).Decode(value)
		}
	}
}
