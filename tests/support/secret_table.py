"""Text that must lose its secret, and text that must stay whole. Every value is made up."""

FILL = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
HEX = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
UUID = "3f2b8c1e-7d4a-4e9b-a6c5-0d1e2f3a4b5c"
WORD = "Plum4821tree"

_PREFIXES = """
    ghp_ ghs_ github_pat_ glpat- glrt- gldt- sk- sk-ant-api03- sk-proj- sk-or-v1- sk_live_ whsec_
    AIza GOCSPX- ya29. xoxb- xapp-1- npm_ pypi-AgE hf_ gsk_ xai- pplx- r8_ dckr_pat_ hvs. dp.pt.
    lin_api_ ntn_ secret_ ATATT3x dop_v1_ shpat_ sq0atp- PMAK- figd_ sntrys_ glsa_ sbp_ nfp_ re_
    tskey-auth- AGE-SECRET-KEY-1 pscale_tkn_ NRAK- xkeysib-
"""
_KEY = "PRIVATE KEY-----"
_ASSIGNMENTS = """
    password=@ | DB_PASS=@ | export PGPASSWORD='@' | password: @ | "password": "@", | pwd = "@"
    password := "@" | 'password' => '@' | password: str = "@" | password     = "@" | password: `@`
    let password: &str = "@"; | var password string = "@" | char password[] = "@"; | $pass = '@';
    String dbPassword = "@"; | password <- "@" | :password => "@" | #define PASSWORD "@"
    define('DB_PASSWORD', '@'); | user.setPassword("@") | os.environ["API_TOKEN"] = "@"
    <password>@</password> | <add key="Password" value="@"/> | Server=db;Pwd=@;Port=1
    spring.datasource.password=@ | --password @ | --password=@ | ENV DB_PASSWORD @ | PASSWORD ?= @
    CREATE USER a IDENTIFIED BY '@' | ALTER ROLE a PASSWORD '@' | mysql -u root -p@ shop
    curl -u admin:@ localhost | sshpass -p @ ssh | The password is @. | {\\"password\\": \\"@\\"}
    client_secret: @ | SECRET_KEY_BASE=@ | apiKey: '@' | x-api-key: @ | /cb?access_token=@&a=1
    **Password:** @ | if password == "@": | passphrase = b"@"
"""

_WRAPPED = (
    'DB_PASSWORD = (\n    "@"\n)',
    'DB_PASSWORD = (\n    "Pear77-and-"\n    "@"\n)',
    'password = \\\n    "@"',
    'const password =\r\n  "@";',
    '"db_password":\n    "@",',
    'password = """@"""',
    'password = """\n@\n"""',
    "password:\n  @",
    "password: |\n  @",
    "password: >-\n  Pear77first\n  @\nuser: app",
    "- name: DB_PASSWORD\n  value: |\n    @",
    'user.setPassword(\n    "@"\n)',
    "<password>\n  @\n</password>",
)

# Each text, and the part of it that must go.
SECRETS = [
    *((prefix + FILL, FILL) for prefix in _PREFIXES.split()),
    *(
        (form.strip().replace("@", WORD), WORD)
        for line in _ASSIGNMENTS.strip().split("\n")
        for form in line.split(" | ")
    ),
    *(
        (f'password = "{value}"', value)
        for value in ("Plum48.21tree", "Plum48&21tree", "p@$$w0rd!", "hunter2", "swordfish")
    ),
    ('password = "correct horse battery staple"', "horse"),
    ("POSTGRES_PASSWORD=swordfish", "swordfish"),
    (f"- name: DB_PASSWORD\n  value: {WORD}", WORD),
    *((form.replace("@", WORD), WORD) for form in _WRAPPED),
    *(
        (f"PGPASSWORD={value} psql", value)
        for value in ("postgres123", "redis2024", "sha256hunter", "Base64Plum", "win2019!")
    ),
    *((f"password: {value}", value) for value in ("postgres123", "aes256-Plum9", "md5plum77")),
    ("AKIA" + "IOSFODNN7EXAMPLE", "IOSFODNN7"),
    (f"aws_secret_access_key = {FILL}/K7+d", FILL),
    (f"AccountKey={FILL}==;", FILL),
    (f"HEROKU_API_KEY={UUID}", UUID),
    (f"token: {HEX}", HEX),
    (f"dapi{HEX}", HEX),
    (f"SK{HEX}", HEX),
    (f"key-{HEX}", HEX),
    (f"{HEX}-us12", HEX),
    (f"SG.{FILL[:22]}.{FILL}", FILL),
    (f"123456789:AA{FILL}", FILL),
    (f"eyJ{FILL}.{FILL}.{FILL}", FILL),
    (f"Bearer {FILL}", FILL),
    (f"Authorization: Token {HEX}", HEX),
    ('"Authorization": "Basic YWRtaW46aHVudGVyMg=="', "YWRtaW46"),
    (f"postgres://app:{WORD}@db/shop", WORD),
    (f"redis://:{WORD}@cache", WORD),
    (f"https://{HEX}@git.test/a.git", HEX),
    (f"https://hooks.slack.com/services/T01/B02/{FILL}", FILL),
    (f"https://discord.com/api/webhooks/123/{FILL}", FILL),
    (f"https://a.test/b?sv=2022&sig={FILL}%3D", FILL),
    (f"-----BEGIN RSA {_KEY}\n{FILL}\n-----END RSA {_KEY}", FILL),
    (f"-----BEGIN {_KEY}\n{FILL}", FILL),
]

ORDINARY = [
    # Identifiers and types.
    *("token: Uint8Array", "secret: Base64String", "password: Argon2Hash", "apiKey: Ed25519Key"),
    *("token: OAuth2Token", "secret_key: [u8; 32]", "token: Option<Sha256Digest>"),
    *("token = read_token2()", "api_key = settings.API_KEY_V2", "password = password1"),
    *("password = form.password2", "token = tokens[i2]", "secret = base64_secret_v2"),
    *("password: string", "password=None", "hf_hub_download_with_retries_v2", "key=sha256sum"),
    *("npm_config_registry_override_2", "re_compile_pattern_for_utf8_names", "max_tokens=4096"),
    # Names for a secret, and what is said about one.
    *('PASSWORD_FIELD = "user_pw2"', 'password: "Password is required"', "password_file=/run/db1"),
    *('token_type = "Bearer2"', 'password = os.environ["DB_PASSWORD"]', "PWD=/home/app2"),
    *("The bearer of bad news keeps the secret: nothing.", "The password is hashed with bcrypt."),
    *("The token is base64-encoded.", "Authorization: Bearer $TOKEN", "first pass: 2024-01-02"),
    # The next line is another key, or a statement.
    *("password:\nhost2name", "password:\n  min2length: 8", "if not password:\n    retry2(user)"),
    *('"password":\n  "field2": 1', 'password = "sha256"', "password: |\n  Ask in room 2 for it."),
    # Stand-ins and patterns.
    *("postgres://app:${PASSWORD}@db/shop", "postgres://user:password@localhost/db"),
    *('password = "{{ vault_db_2 }}"', "API_KEY=<your-key-123>", "token=$TOKEN2", "ghp_*"),
    *('password = "^[a-z0-9]{8,}$"', "login(password=$X1)", "ghp_[A-Za-z0-9]{36}"),
    # Digests, addresses and branches.
    *(f"commit {HEX}22c69abc", f"docker://alpine:3.19@sha256:{HEX}", f"cache_key = {HEX}"),
    *(f"token_hash: {HEX}", f"token: sha256:{HEX}", f"request {UUID}"),
    *("https://example.com:8080/users/@me", "task-scheduler-runs-every-five-minutes-k3f9"),
    *("sk-1234-fix-the-login-timeout", "feature/sk-4821-retry-on-429-responses"),
    *("token: fix/token-refresh-2024", "rotate-the-api-key-every-90-days-k3f9x2"),
    *("uid = my_passwd->pw_uid2", "<input type=password size=10>", f"It starts -----BEGIN {_KEY}."),
    f"npm_and_yarn/web/ui/multi-{HEX[:10]}",
    "key-rotation-needs-two-people-7hq2mx",
]
