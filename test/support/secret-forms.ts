import { createHash } from "node:crypto";

/** The ways in which people write a credential down. `§` stands for it. */
const FORMS = `
mysql -uroot -p§ app
mysqldump -h db -p'§' app
sshpass -p '§' ssh deploy@host
redis-cli -h cache -a § ping
mongosh -u admin -p § app
docker login -u me -p § registry.invalid
sqlcmd -S db -U sa -P §
ldapsearch -x -w §
unzip -P § backup.zip
openssl enc -d -k §
keytool -list -storepass §
htpasswd -b users alice §
smbclient //nas/share -U alice%§
vault login §
gh secret set DEPLOY -b §
kubectl create secret generic app --from-literal=db=§
aws configure set aws_secret_access_key §
npm config set //registry.invalid/:_authToken §
ngrok config add-authtoken §
echo § | docker login --password-stdin
deploy -t §
deploy --token §
deploy --api-key=§
deploy --client-secret "§"
java -Ddb.password=§ -jar app.jar
curl -u alice:§ https://api.invalid
curl -H "PRIVATE-TOKEN: §" https://api.invalid
curl -H "apikey: §" https://api.invalid
curl -H 'X-Api-Key: §' https://api.invalid
curl -H "Authorization: Bearer §" https://api.invalid
curl -H "Authorization: §" https://api.invalid
curl -H "Cookie: session=§" https://api.invalid
curl -d '{"password":"§"}' https://api.invalid
curl -d "user=a&pwd=§" https://api.invalid
curl https://api.invalid/v1?key=§
curl https://api.invalid/v1?a=1&access_token=§
curl https://mcp.invalid/s/§/mcp
curl https://hooks.slack.invalid/services/T01/B02/§
curl https://chat.invalid/api/webhooks/123/§
git clone https://§@git.invalid/a.git
git clone https://oauth2:§@git.invalid/a.git
psql postgres://app:§@localhost/app
redis-cli -u redis://:§@cache:6379
export DB_PASS=§
PGPASSWORD=§ psql
MYSQL_PWD=§ mysql
STRIPE_KEY="§" npm start
SECRET_KEY_BASE=§ rails s
GH_PAT=§ make
FOO=§ make
run "Server=db;User Id=sa;Password=§;"
psql -c "ALTER USER app WITH PASSWORD '§'"
machine api.invalid login alice password §
password: §
The staging password is §.
**Password:** §
| API key | § |
apiKey = "§"
client_secret: '§'
<password>§</password>
`
  .trim()
  .split("\n");

/** Another for each seed, and the same on every run. */
export const madeUp = (seed) =>
  `Zq7x${createHash("sha256").update(`${seed}`).digest("base64").replace(/\W/g, "").slice(0, 14)}`;
/** Any part of a planted value that tells it from the others. */
export const PLANTED = /Zq7x\w+/g;

export const secretForms = (secretFor = madeUp) =>
  FORMS.map((form, index) => ({ form, text: form.replace("§", secretFor(index)) }));
