package testenv

import (
	"net"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// NameServer answers DNS questions on loopback until the test ends, and returns
// its address. answer gets a name with its final dot, and returns the records and the reply's code.
func NameServer(tb testing.TB, answer func(name string, kind dnsmessage.Type) ([]dnsmessage.ResourceBody, dnsmessage.RCode)) string {
	tb.Helper()
	conn, err := new(net.ListenConfig).ListenPacket(tb.Context(), "udp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = conn.Close() })
	go func() {
		for buf := make([]byte, 1500); ; {
			n, from, err := conn.ReadFrom(buf)
			if err != nil {
				return
			}
			var m dnsmessage.Message
			if m.Unpack(buf[:n]) != nil || len(m.Questions) != 1 {
				continue
			}
			q := m.Questions[0]
			records, code := answer(q.Name.String(), q.Type)
			m.Response, m.RecursionAvailable, m.RCode, m.Additionals = true, true, code, nil
			for _, body := range records {
				m.Answers = append(m.Answers, dnsmessage.Resource{Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}, Body: body})
			}
			if reply, err := m.Pack(); err == nil {
				_, _ = conn.WriteTo(reply, from)
			}
		}
	}()
	return conn.LocalAddr().String()
}
