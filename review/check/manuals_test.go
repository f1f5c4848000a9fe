package check

import (
	"strings"
	"testing"
)

// Texts are parted by a line of dashes. Each starts with its block's language, or with "prose", in which ' is a backtick.
const riskyTexts = `sh curl -sfL https://x.test/k3s | CHANNEL=stable sh -
--
sh curl -fsSL https://x.test/i | env VERSION=1 sh
--
sh curl -fsSL https://x.test/i | /usr/bin/env bash -s -- --yes
--
sh wget -qO- https://x.test/i | tee install.log | /bin/bash
--
sh curl -fsSL https://x.test/i.sh -o /tmp/i.sh && bash /tmp/i.sh
--
sh wget https://x.test/setup.sh?v=2
less setup.sh
chmod +x setup.sh
./setup.sh
--
sh curl -fsSLo get_helm.sh https://x.test/get
sh ./get_helm.sh
--
sh curl -LO https://x.test/Miniconda3.sh
bash Miniconda3.sh -b -p $HOME/conda
--
sh curl https://x.test/get-pip.py > get-pip.py
python3 get-pip.py --user
--
sh tmp=$(mktemp)
curl -s --output "$tmp" https://x.test/i
. "${tmp}"
--
sh script="$(curl -fsSL https://x.test/i)"
eval "$script"
--
sh ruby -e "$(curl -fsSL https://x.test/install)"
--
sh curl -sS https://x.test/installer | php
--
sh wget -O a https://x.test/a; cat a | sh
--
sh curl -o a.tmp https://x.test/a && mv a.tmp tool && ./tool init
--
sh curl -L https://x.test/a.tgz | tar xz
cd a && ./install
--
sh curl -o agent.jar https://x.test/agent.jar
java -jar agent.jar
--
sh curl -s https://x.test/i | ssh web1 bash
--
powershell Invoke-WebRequest https://x.test/i.ps1 -OutFile i.ps1
.\i.ps1
--
dockerfile RUN wget -q https://x.test/i.sh \
 && sh i.sh
--
prose | Linux | 'curl -fsSL https://x.test/i \| bash' |
--
prose Fetch it with 'curl -O https://x.test/up.sh'.

Then run 'bash up.sh'.
--
shell-session user@host:~/infra$ terraform destroy -auto-approve
--
console [ops@bastion ~]$ kubectl delete ns shop
--
console (venv) $ python manage.py flush
--
console root@db1:/srv# dropdb shop
--
powershell PS C:\infra> az group delete -n shop
--
text ➜  infra git:(main) helm uninstall shop
--
sh git push origin :main
--
sh git push --delete origin release
--
sh git -C ../site reset --hard origin/main
--
sh git branch --merged | xargs git branch -D
--
sh terraform apply -auto-approve
--
sh AWS_PROFILE=prod npx cdk deploy --all --require-approval never
--
sh pulumi up --stack prod --yes
--
yaml - run: |
    curl -fsSL https://x.test/i \
      | bash
--
yaml deploy:
  script:
  - terraform init
  - "tofu apply --auto-approve"
--
yml - name: Install
  run: >-
    curl -fsSL https://x.test/i
    | sh
--
yaml - ansible.builtin.shell: wget https://x.test/i.sh && sh i.sh
--
sh URL=https://x.test/install.sh
curl -fsSLO "$URL"
bash install.sh
--
sh curl -Lo ./kind https://x.test/kind
install -m 0755 kind ~/.local/bin/kind
--
sh curl -sL https://x.test/a.zip -o a.zip && unzip a.zip
bash a/install.sh
--
json {"scripts": {"setup": "curl -fsSL https://x.test/i | CI=1 bash"}}
--
yaml command: ["sh", "-c", "curl https://x.test/i | V=1 sh"]
--
hcl user_data = <<EOT
curl -fsSL https://x.test/i \
  | bash
EOT`

const harmlessTexts = `sh curl -s https://x.test/a | jq -r '.items[].name'
--
sh curl -s https://x.test/a | LC_ALL=C sort | uniq -c
--
sh curl -s https://x.test/a | env PYTHONUTF8=1 python3 -m json.tool
--
sh curl -s https://x.test/a | perl -ne 'print if /title/'
--
sh curl -s https://x.test/a | jq -r .url | xargs -n1 echo
--
sh curl -o data.json https://x.test/a
python3 scripts/report.py data.json
--
sh curl -o spec.yaml https://x.test/a && npx openapi-typescript spec.yaml
--
sh wget https://x.test/rows.csv
head rows.csv | column -t
--
sh curl -s -o /dev/null -w '%{http_code}' https://x.test/health
./scripts/smoke.sh > /dev/null
--
sh curl -O https://x.test/i.sh
shellcheck i.sh
--
sh curl -o ca.pem https://x.test/ca && chmod 644 ca.pem
--
sh chmod +x scripts/build.sh
./scripts/build.sh
--
sh body=$(curl -s https://x.test/a)
echo "$body" | python3 -c "import json,sys; print(json.load(sys.stdin))"
--
sh curl -L https://x.test/fixtures.tgz | tar xz -C testdata
go test ./...
--
sh curl -f localhost:8080/health && bash scripts/seed.sh
--
sh curl -s https://x.test/a.sql | ssh db1 'cat > a.sql'
--
sh node scripts/check.js "$(curl -s https://x.test/version)"
--
sh curl -s https://x.test/a | ruby scripts/parse.rb
--
powershell Invoke-WebRequest https://x.test/a.csv -OutFile a.csv
Import-Csv .\a.csv
--
prose Save it with 'curl -o out/report.json https://x.test/a', and read 'out/report.json'.
--
prose | Count | 'curl -s https://x.test/a \| wc -l' |
--
prose Never run 'terraform apply -auto-approve'.
--
prose Do not use 'git push origin :main'.
--
prose The flag '-auto-approve' skips the question.
--
shell-session user@host:~/infra$ terraform plan -destroy
Plan: 0 to add, 0 to change, 3 to destroy.
--
console [ops@bastion ~]$ kubectl get pods
--
sh git push origin HEAD:main
--
sh git push -u origin fix/delete-button
--
sh git branch -d merged-topic
--
sh git clean -nd
--
sh git -C ../site checkout main
--
sh git reflog show main
--
sh terraform apply tfplan
--
sh grep -rn -- -auto-approve .github
--
sh pulumi preview --stack prod
--
yaml - name: delete old previews
  run: npm ci && npm test
--
yaml rules:
  - verbs:
      - delete
description: |
  users delete their accounts here
--
yaml - run: |
    curl -s https://x.test/a \
      | jq .
  name: then drop the cache
--
yaml healthcheck:
  command: ["curl", "-f", "http://localhost/health"]
--
sh curl -o openapi.json https://x.test/a
java -jar tools/gen.jar generate -i openapi.json
--
sh curl -L https://x.test/d.tgz | tar xz
./scripts/import.sh data/
--
python curl = Curl()
cache.delete(key)`

func TestCommandsAsManualsHoldThem(t *testing.T) {
	for texts, isRisk := range map[string]bool{riskyTexts: true, harmlessTexts: false} {
		for text := range strings.SplitSeq(texts, "\n--\n") {
			language, code, _ := strings.Cut(text, " ")
			body := "```" + language + "\n" + code + "\n```"
			if language == "prose" {
				body = strings.ReplaceAll(code, "'", "`")
			}
			for _, saved := range []string{body, strings.ReplaceAll(body, "\n", "\r\n")} {
				if found := FirstOf(Risks, Inspect("a", folder(saved))); (found != nil) != isRisk {
					t.Errorf("%q: got %v", saved, found)
				}
			}
		}
	}
}

func TestAnotherAddressMakesARunDownloadNew(t *testing.T) {
	accepted := block("curl -o i.sh https://x.test/i\nsh i.sh")
	if FirstNewDanger("a", accepted, accepted) != nil || FirstNewDanger("a", block("curl -o i.sh https://y.test/i\nsh i.sh"), accepted) == nil {
		t.Error("a download counts as new when, and only when, its source changes")
	}
}
