package batch

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"sitelens/internal/testenv"
)

func TestLanesArePoliteAndKeepBusyHostsApart(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		var inputs []string
		var hostOfRow []int
		sizes := rapid.SliceOfN(rapid.SampledFrom([]int{1, 1, 2, 16, 17, 300}), 1, 40).Draw(t, "rows of each host")
		for host, size := range sizes {
			for page := range size {
				inputs = append(inputs, fmt.Sprintf("https://site%d.example/%d", host, page))
				hostOfRow = append(hostOfRow, host)
			}
		}
		rows, lanes := assignLanes(inputs)
		lanesOfHost, hostsOfLane := map[int]map[int]bool{}, map[int]map[int]bool{}
		link := func(sets map[int]map[int]bool, from, to int) {
			if sets[from] == nil {
				sets[from] = map[int]bool{}
			}
			sets[from][to] = true
		}
		for i, row := range rows {
			if row.Number != i || row.Input != inputs[i] || row.Lane >= lanes {
				t.Fatalf("row %d = %+v of %d lanes", i, row, lanes)
			}
			link(lanesOfHost, hostOfRow[i], row.Lane)
			link(hostsOfLane, row.Lane, hostOfRow[i])
		}
		if len(hostsOfLane) != lanes {
			t.Fatalf("%d of %d lanes have rows", len(hostsOfLane), lanes)
		}
		for host, used := range lanesOfHost {
			for lane := range used {
				if len(used) > hostLanes || (sizes[host] > hostLanes && len(hostsOfLane[lane]) > 1) {
					t.Fatalf("host %d has %d lanes, and shares one among %d hosts", host, len(used), len(hostsOfLane[lane]))
				}
			}
		}
	})
}
