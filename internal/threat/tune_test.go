package threat
import ("testing";"hash/crc32";"strings";"fmt";"sitelens/internal/testenv";"sitelens/internal/weburl")
func TestTune(t *testing.T){
 for _,d:=range []string{"phishing-urls","phishing-jpcert"}{
 hits,rows:=map[string]int{},map[string]int{}
 for _, row := range testenv.Dataset[testenv.Example](t, d, "dev") {
  if crc32.ChecksumIEEE([]byte(row.URL))%2 == 1 {continue}
  rows[row.Labels[0]]++
  tg,err:=weburl.Parse(strings.TrimPrefix(strings.TrimPrefix(row.URL, "http://"), "https://")); if err!=nil{continue}
  if f,ok:=InAddress(tg.URL);ok{hits[row.Labels[0]]++; if row.Labels[0]=="benign"{fmt.Printf("%.110s | %s\n",row.URL,f.Detail[15:])}}
 }
 fmt.Println(d,hits,rows)}
}
