"""The stores under `mlruns/`."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sabatier.execution.files import whole_file

_ARTIFACT_COLUMNS = (("experiments", "artifact_location"), ("runs", "artifact_uri"))


@dataclass(frozen=True)
class LocalStore:
    folder: Path

    @property
    def database(self) -> Path:
        return self.folder / "mlflow.db"

    @property
    def journal(self) -> Path:
        return self.folder / "optuna.log"

    @property
    def uri(self) -> str:
        return _sqlite_uri(self.database)

    @property
    def artifacts(self) -> str:
        return (self.folder / "artifacts").as_uri()

    def make_ready(self) -> None:
        """Create the database, or point it at this folder if the project has moved."""
        if not self.database.exists():
            self._create()
        tail = f"/{self.folder.name}/artifacts/"
        with closing(sqlite3.connect(self.database)) as database, database:
            # MLflow stores absolute paths, and has no call that changes them.
            for table, column in _ARTIFACT_COLUMNS:
                for (old,) in database.execute(f"select distinct {column} from {table}").fetchall():
                    new = f"{self.artifacts}/{old.rpartition(tail)[2]}"
                    if old.startswith("file:") and tail in old and new != old:
                        update = f"update {table} set {column} = ? where {column} = ?"
                        database.execute(update, (new, old))

    def _create(self) -> None:
        from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

        # Built aside, since MLflow cannot open a database whose creation was cut short.
        with whole_file(self.database) as draft:
            SqlAlchemyStore(_sqlite_uri(draft), self.artifacts).engine.dispose()


def _sqlite_uri(database: Path) -> str:
    return f"sqlite:///{database.as_posix()}"
