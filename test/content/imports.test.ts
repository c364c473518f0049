import { append, cases, edit, write } from "./support.ts";

const rule = (paths, ...modules) =>
  `deny = [{ effect = "import", paths = ["${paths}"], modules = ${JSON.stringify(modules)} }]`;
/** Each line becomes a call that adds it to the file. */
const adding = (file, ...lines) => Object.fromEntries(lines.map((line) => [line, append(file, line)]));

cases(
  "TypeScript",
  rule("apps/web/**", "packages/db/**", "apps/api/src/keys", "fs", "@aws-sdk/*", "lodash"),
  {
    "tsconfig.base.json": '{ "compilerOptions": { "baseUrl": ".", "paths": { "@api/*": ["apps/api/src/*"] } } }',
    "apps/web/tsconfig.json": '{ "extends": "../../tsconfig.base" }',
    "apps/web/a.ts": "export {};\n",
    "apps/web/old.ts": 'import get from "lodash/get";\nimport "../../packages/db/src/rows";\n',
    "apps/api/src/keys.ts": "",
    "apps/api/src/keys-public.ts": "",
    "apps/api/uses.ts": 'import "lodash";\n',
    "packages/db/package.json": '{ "name": "@shop/db" }',
    "packages/db/src/index.ts": "",
    "packages/db/src/rows.ts": "",
  },
  {
    stop: {
      ...adding(
        "apps/web/a.ts",
        ...['import { k } from "@api/keys";', 'import db from "@shop/db";', 'import "packages/db/src/rows";'],
        ...['import fs from "node:fs/promises";', 'import s3 = require("@aws-sdk/client-s3");'],
        ...['type T = import("lodash").List;', 'import x from "../../packages/db/src/later";'],
        ...['const l = import(/* chunk */ "lodash");', 'import{a}from"lodash"'],
      ),
      "a Vue file": write(
        "apps/web/A.vue",
        '<template><p>It\'s</p></template>\n<script>\nimport l from "lodash";\n</script>\n',
      ),
      "a second file of the folder": append("apps/web/old.ts", 'import "../../packages/db/src";'),
      "a file that moves in": "mv apps/api/uses.ts apps/web/",
    },
    pass: {
      ...adding(
        "apps/web/a.ts",
        ...['import "@api/keys-public";', 'import "lodash-es";', 'import "fs-extra";', 'vi.mock("lodash");'],
        ...["const s = 'import x from \"lodash\"';", 'Buffer.from("fs");', 'import "@types/lodash";'],
      ),
      "more of a package": append("apps/web/old.ts", 'import set from "lodash/set";'),
      "another spelling of the same file": edit("apps/web/old.ts", "src/rows", "src/rows.js"),
      "a file that moves within": "mkdir apps/web/x && mv apps/web/old.ts apps/web/x/",
      "a document": write("apps/web/README.md", 'import l from "lodash";\n'),
    },
  },
);

cases(
  "Python",
  rule("src/shop/domain/**", "src/shop/infra/**", "django.db", "python-dateutil", "requests"),
  Object.fromEntries(
    ["__init__", "domain/__init__", "domain/a", "domain/infra", "infra/__init__", "infra/db", "infrared"].map(
      (name) => [`src/shop/${name}.py`, ""],
    ),
  ),
  {
    stop: adding(
      "src/shop/domain/a.py",
      ...[
        "from ..infra import db",
        "from .. import infra",
        "import shop.infra.db as d",
        "import os, requests.adapters",
      ],
      ...[
        "from django import db",
        "if TYPE_CHECKING:\n    from shop.infra import *",
        'm = importlib.import_module("requests")',
      ],
      ...["from shop import (\n    domain,  # ours\n    infra,\n)", "from shop.infra.later import X"],
    ),
    pass: adding(
      "src/shop/domain/a.py",
      ...["from . import infra", "from shop import infrared", "import requests_mock", "from django import forms"],
      ...["from http import requests", "import os as requests", "x = 'import requests'"],
    ),
  },
);

cases(
  "Go",
  rule("svc/core/**", "svc/store/**", "net/http", "github.com/lib/pq"),
  {
    "svc/go.mod": "module example.org/svc/v2\n",
    "svc/core/a.go": "package core\n",
    "svc/store/s.go": "package store\n",
  },
  {
    stop: adding(
      "svc/core/a.go",
      'import s "example.org/svc/v2/store"',
      'import ( "fmt"; . "net/http" )',
      "import `github.com/lib/pq`",
    ),
    pass: adding(
      "svc/core/a.go",
      'import "example.org/other/store"',
      'import "net/httptrace2"',
      'var s = `\nimport "net/http"\n`',
    ),
  },
);

cases(
  "Java and Kotlin",
  rule("domain/**", "infra/**", "javax.persistence.*"),
  {
    "domain/src/main/java/shop/domain/A.java": "package shop.domain;\n",
    "domain/src/main/kotlin/B.kt": "package shop.domain\n",
    "infra/src/main/java/shop/infra/Db.java": "package shop.infra;\npublic class Db {}\n",
    "infra/src/main/kotlin/Io.kt": "package shop.io\nfun connect() {}\n",
  },
  {
    stop: {
      ...adding(
        "domain/src/main/java/shop/domain/A.java",
        "import shop.infra.*;",
        "import shop.infra.Db.Row;",
        "class A { javax.persistence.Id id; }",
      ),
      ...adding("domain/src/main/kotlin/B.kt", "import shop.infra.Db as Store", "import shop.io.connect"),
    },
    pass: {
      ...adding(
        "domain/src/main/java/shop/domain/A.java",
        "/** {@link shop.infra.Db} */",
        "import shop.domain.infra.Db;",
      ),
      ...adding(
        "domain/src/main/kotlin/B.kt",
        'val s = """\nimport shop.infra.Db\n"""',
        "import javax.persistencex.Id",
      ),
    },
  },
);

cases(
  "Rust",
  rule("core/src/domain/**", "core/src/infra/**", "db/**", "serde-json", "std::fs"),
  {
    "core/Cargo.toml": '[package]\nname = "core"\n',
    "core/src/lib.rs": "",
    "core/src/infra/mod.rs": "",
    "core/src/domain/mod.rs": "",
    "core/src/domain/a.rs": "",
    "core/src/domain/infra.rs": "",
    "db/Cargo.toml": '[package]\nname = "shop-db"\n',
    "db/src/lib.rs": "",
  },
  {
    stop: adding(
      "core/src/domain/a.rs",
      ...["use crate::{domain::b, infra::{self}};", "use std::{fmt, fs::File};", "use shop_db::Pool;"],
      ...["fn f() { serde_json::json!(1); }", "extern crate serde_json;", "fn f() { crate::infra::open() }"],
    ),
    pass: adding(
      "core/src/domain/a.rs",
      "use super::infra::Port;",
      "mod tests { use super::super::infra::Port; }",
      "use std::fmt;",
    ),
  },
);

cases(
  "Ruby",
  rule("lib/shop/domain/**", "lib/shop/infra/**", "net/http"),
  { "lib/shop/domain/a.rb": "", "lib/shop/infra/db.rb": "" },
  {
    stop: adding(
      "lib/shop/domain/a.rb",
      "require_relative '../infra/db'",
      "require 'shop/infra/db'",
      'autoload :HTTP, "net/http"',
    ),
    pass: adding(
      "lib/shop/domain/a.rb",
      "require_relative 'net/http'",
      "TEXT = <<~DOC\n  require 'net/http'\nDOC",
      "require 'net/https2'",
    ),
  },
);

cases(
  "PHP",
  rule("app/Domain/**", "app/Http/**", "Illuminate\\Support\\Facades"),
  {
    "composer.json": '{"autoload":{"psr-4":{"App\\\\":"app/"}}}',
    "app/Domain/A.php": "<?php\n",
    "app/Http/Kernel.php": "<?php\n",
  },
  {
    stop: adding(
      "app/Domain/A.php",
      "use App\\{Domain\\B, Http\\Kernel};",
      "\\Illuminate\\Support\\Facades\\DB::get();",
      "require_once __DIR__ . '/../Http/Kernel.php';",
    ),
    pass: adding(
      "app/Domain/A.php",
      "use Illuminate\\Support\\Str;",
      "# use App\\Http\\Kernel;",
      "$f = function () use ($http) {};",
    ),
  },
);

cases(
  "C#",
  rule("Shop.Core/**", "Shop.Data/**", "Dapper"),
  {
    "Shop.Core/A.cs": "",
    "Shop.Data/Db.cs": "namespace Shop.Data;\npublic class Db {}\n",
    "Shop.Data/Rows/R.cs": "namespace Shop.Data.Rows\n{\n}\n",
  },
  {
    stop: {
      ...adding(
        "Shop.Core/A.cs",
        "using Shop.Data.Rows;",
        "using D = Shop.Data.Db;",
        "using static Dapper.SqlMapper;",
        "var m = Dapper.SqlMapper.Query();",
      ),
      "a byte order mark": write("Shop.Core/B.cs", "\uFEFFusing Shop.Data;\r\n"),
    },
    pass: adding("Shop.Core/A.cs", "using Shop.DataContracts;", "using (var dapper = Open()) {}", "using Shop;"),
  },
);
