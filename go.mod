module sitelens

go 1.26
