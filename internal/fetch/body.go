package fetch

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
)

// Only largeBodies pages at a time are read past usualBodyBytes, or a thousand
// endless ones would take gigabytes.
const (
	usualBodyBytes = 1 << 20
	largeBodies    = 32
)

var (
	buffers     = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}
)

// readBody keeps what arrived before a limit or a broken connection ended the body.
func (f *Fetcher) readBody(res *Response, reply *http.Response, anyType bool) error {
	contentType := reply.Header.Get("Content-Type")
	if !anyType {
		res.MediaType = mediaType(contentType)
	}
	if res.MediaType != "" && !isReadable(res.MediaType) {
		return res.unsupported()
	}

	buf := buffers.Get().(*bytes.Buffer)
	defer func() {
		if buf.Len() < usualBodyBytes {
			buffers.Put(buf)
		}
	}()
	buf.Reset()
	if err := f.unpack(buf, reply); err != nil && buf.Len() == 0 {
		return err
	}

	if sniffed := sniff(buf.Bytes()); res.MediaType == "" || !strings.HasPrefix(sniffed, "text/") {
		res.MediaType = sniffed
	}
	if !isReadable(res.MediaType) {
		return res.unsupported()
	}
	res.Body = Decode(buf.Bytes(), contentType)
	return nil
}

// sniff returns the type that a body's own bytes show.
func sniff(body []byte) string {
	sniffed := mediaType(http.DetectContentType(body))
	switch sniffed {
	// A stray control character makes a page an octet stream, and "BMW" or "OTTO" at its start a picture or a font.
	case "application/octet-stream", "image/bmp", "font/otf":
		if bytes.Count(body, []byte{0})*1000 <= len(body) {
			return "text/plain"
		}
	}
	return sniffed
}

// unsupported lets an error status speak for itself, whatever its body is.
func (res *Response) unsupported() error {
	if res.Status >= http.StatusBadRequest {
		return nil
	}
	return &Error{Reason: UnsupportedType, Detail: "this is " + res.MediaType}
}

func (f *Fetcher) unpack(dst *bytes.Buffer, reply *http.Response) error {
	// The outer limit ends a stream that unpacks to nothing, however long it is.
	src := io.LimitReader(reply.Body, 2*MaxBodyBytes)
	var err error
	switch strings.ToLower(reply.Header.Get("Content-Encoding")) {
	case "gzip", "x-gzip":
		zr := gzipReaders.Get().(*gzip.Reader)
		defer gzipReaders.Put(zr)
		src, err = zr, zr.Reset(src)
	case "deflate":
		src, err = zlib.NewReader(src)
	case "br":
		src = brotli.NewReader(src)
	}
	if err == nil {
		_, err = dst.ReadFrom(io.LimitReader(src, usualBodyBytes))
	}
	if err == nil && dst.Len() == usualBodyBytes {
		if err = f.large.Acquire(reply.Request.Context(), 1); err == nil {
			defer f.large.Release(1)
			_, err = dst.ReadFrom(io.LimitReader(src, MaxBodyBytes-usualBodyBytes))
		}
	}
	if err == nil || err == io.EOF { //nolint:errorlint // an empty body
		return nil
	}
	if reason, _ := reasonFor(err); reason == ConnectionFailed && reply.Header.Get("Content-Encoding") != "" && reply.Request.Context().Err() == nil {
		return &Error{Reason: BadResponse}
	}
	return err
}

func mediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	name, _, _ = strings.Cut(name, ",")
	name, _, _ = mime.ParseMediaType(name)
	return name
}

func isReadable(mediaType string) bool {
	return mediaType == "text/html" || mediaType == "application/xhtml+xml" || mediaType == "text/plain" || mediaType == "text/markdown"
}
