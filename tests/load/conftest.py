import duckdb
import pytest

from basket.errors import InputError
from basket.load.command import LoadSettings, load


class Shop:
    """A database in memory and a folder of files to load into it."""

    def __init__(self, folder):
        self.folder = folder
        self.connection = duckdb.connect()

    def write(self, content, name="sales.csv"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def load(self, content, name="sales.csv", **flags):
        return self.load_file(self.write(content, name), **flags)

    def load_file(self, file, table="sales", **flags):
        return load(self.connection, LoadSettings(file=file, table=table, **flags))

    def night(self, files=(), **flags):
        """What a job does: these files arrive in its folder, and it loads all that are there."""
        for name, content in dict(files).items():
            self.write(content, f"exports/{name}")
        return self.load_file(str(self.folder / "exports" / "*"), append=True, **flags)

    def asked(self, content, name, **flags):
        """The question that an append asks. It must change nothing."""
        before = self.everything()
        with pytest.raises(InputError) as error:
            self.load(content, name, append=True, **flags)
        assert self.everything() == before
        return str(error.value)

    def everything(self):
        tables = self.rows("SELECT schema_name || '.' || table_name FROM duckdb_tables() ORDER BY ALL")
        return [self.rows(f"FROM {table}") for (table,) in tables]

    def read(self, content, name="sales.csv", **flags):
        self.load(content, name, replace=True, **flags)
        return self.rows()

    def column(self, name, values, delimiter=";", **flags):
        """What becomes of these values in a column of this name."""
        lines = [f"line{delimiter}{name}", *(f'x{n}{delimiter}"{value}"' for n, value in enumerate(values))]
        return [row[1] for row in self.read("\n".join(lines), skip=0, **flags)]

    def rows(self, query="FROM sales"):
        return self.connection.sql(query).fetchall()

    def baskets(self):
        return dict(self.rows("SELECT basket_id, list(item ORDER BY rowid) FROM sales GROUP BY basket_id"))


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)
