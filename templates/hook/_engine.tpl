{{- /* The program that the hook's pod runs. It needs Node and nothing else. */ -}}
[[engine]]
