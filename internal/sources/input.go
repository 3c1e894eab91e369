package sources

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

const (
	// maxBytes bounds a download, and again what it unpacks to. The largest known source is 170 MB.
	maxBytes = 1 << 30
	// maxProblems is how many bad lines are described; the rest are only counted.
	maxProblems = 20
)

var (
	errTooLarge = errors.New("it is larger than 1 GiB")
	errStopped  = errors.New("the reader of the files stopped")
)

// Input is what a publisher or the operator gave: files, folders or archives.
type Input struct {
	// Previous is the stored copy that this one replaces, or nil, and
	// PreviousAt is when it was stored.
	Previous   []byte
	PreviousAt time.Time
	// Now is the time that the new copy will carry.
	Now time.Time

	paths    []string
	unpacked int64
	current  string // the name of the file being read
	rejected int
	problems []string
}

// File is one unpacked file. It can be read only until the next one is asked for.
type File struct {
	// Name is its path in the folder or archive, with forward slashes, and else its base name.
	Name string
	io.Reader
}

// Reject counts a bad line of the current file. The first few are shown to the operator.
func (in *Input) Reject(line int, reason error) {
	if in.rejected++; len(in.problems) < maxProblems {
		in.problems = append(in.problems, fmt.Sprintf("%s: line %d: %v", in.current, line, reason))
	}
}

// Bytes returns the contents of an input that must be one file.
func (in *Input) Bytes() (data []byte, err error) {
	files := 0
	for file, err := range in.Files() {
		if err != nil {
			return nil, err
		}
		if files++; files > 1 {
			return nil, errors.New("it holds several files, and this source takes one")
		}
		if data, err = io.ReadAll(file); err != nil {
			return nil, err
		}
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errEmpty
	}
	return data, nil
}

// Files yields the regular files of the input. It walks folders and unpacks
// gzip, tar and zip, and leaves out links and hidden files. An error is the last item.
func (in *Input) Files() iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		for _, root := range in.paths {
			err := in.walk(root, func(name string, r io.Reader) error {
				in.current = name
				if !yield(File{Name: name, Reader: r}, nil) {
					return errStopped
				}
				return nil
			})
			if err != nil {
				if !errors.Is(err, errStopped) {
					yield(File{}, err)
				}
				return
			}
		}
	}
}

type visitor func(name string, r io.Reader) error

func (in *Input) walk(root string, visit visitor) error {
	info, err := os.Stat(root)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return in.open(root, filepath.Base(root), visit)
	}
	return fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || !d.Type().IsRegular() || hidden(name) {
			return err
		}
		return in.open(filepath.Join(root, name), name, visit)
	})
}

func (in *Input) open(file, name string, visit visitor) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	r := bufio.NewReader(f)
	switch magic, _ := r.Peek(4); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		unzipped, err := gzip.NewReader(r)
		if err != nil {
			return err
		}
		return in.read(strings.TrimSuffix(name, ".gz"), unzipped, visit)
	case string(magic) == "PK\x03\x04":
		return in.readZip(f, visit)
	}
	return in.read(name, r, visit)
}

// read visits r, or its members if it is a tar archive.
func (in *Input) read(name string, source io.Reader, visit visitor) error {
	r := bufio.NewReaderSize(metered{source, &in.unpacked}, 64<<10)
	head, err := r.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch {
	case len(head) == 512 && string(head[257:262]) == "ustar":
		err = readTar(tar.NewReader(r), visit)
	case isWebPage(head):
		err = errors.New("it is a web page, not data")
	default:
		err = visit(name, r)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, r) // a checksum is only compared at the end
	}
	return err
}

func isWebPage(head []byte) bool {
	return strings.HasPrefix(http.DetectContentType(head), "text/html")
}

func readTar(archive *tar.Reader, visit visitor) error {
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && header.Typeflag == tar.TypeReg && !hidden(header.Name) {
			err = visit(path.Clean(header.Name), archive)
		}
		if err != nil {
			return err
		}
	}
}

func (in *Input) readZip(f *os.File, visit visitor) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(f, info.Size())
	if err != nil {
		return err
	}
	for _, member := range archive.File {
		if !member.Mode().IsRegular() || hidden(member.Name) {
			continue
		}
		r, err := member.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(visit(member.Name, metered{r, &in.unpacked}), r.Close()); err != nil {
			return err
		}
	}
	return nil
}

func hidden(name string) bool {
	name = "/" + path.Clean(name)
	return strings.Contains(name, "/.") || strings.Contains(name, "/__MACOSX/")
}

// metered fails once total has passed maxBytes.
type metered struct {
	r     io.Reader
	total *int64
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.r.Read(p)
	if *m.total += int64(n); *m.total > maxBytes {
		return n, errTooLarge
	}
	return n, err
}
