package e2e

import "testing"

func TestFilesSentAsAForm(t *testing.T) {
	t.Parallel()
	n := newInstall(t).serve()
	send := func(method, path, file string) reply {
		form := "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n" + file + "\r\n--b--\r\n"
		return n.call(method, path, form, "Content-Type", "multipart/form-data; boundary=b")
	}
	n.get("/v1/taxonomies/desks").expect(404, "error", "not_found")
	send("PUT", "/v1/taxonomies/desks", "path\nBilling\nDelivery\n").expect(200, "categories", "2")
	send("POST", "/v1/overrides/upload", "domain,filtering,note\na.example,Health,\"two\nlines\"\n").expect(200, "imported", "1")
	n.get("/v1/overrides").expect(200, "overrides.0.note", "two lines")
}
