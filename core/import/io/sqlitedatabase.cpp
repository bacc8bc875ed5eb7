#include "core/import/io/sqlitedatabase.h"

#include "core/base/error.h"
#include "core/import/io/textfile.h"

#include <sqlite3.h>

namespace rundiff {

std::int64_t SqliteRow::getInteger(int column) const
{
    return ::sqlite3_column_int64(m_statement, column);
}

double SqliteRow::getNumber(int column) const
{
    return ::sqlite3_column_double(m_statement, column);
}

std::string_view SqliteRow::getText(int column) const
{
    const auto* bytes = static_cast<const char*>(::sqlite3_column_blob(m_statement, column));
    return bytes ? std::string_view(bytes, ::sqlite3_column_bytes(m_statement, column)) : "";
}

SqliteDatabase::SqliteDatabase(std::filesystem::path file) : m_file(std::move(file)), m_handle(nullptr, ::sqlite3_close)
{
    constexpr int busyTimeoutMilliseconds = 2000;
    sqlite3* handle = nullptr;
    const int status = ::sqlite3_open_v2(m_file.c_str(), &handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr);
    m_handle.reset(handle);
    checkStatus(status);
    ::sqlite3_busy_timeout(handle, busyTimeoutMilliseconds);
    // A view named "metrics" could be a non-terminating query.
    ::sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
}

void SqliteDatabase::forEachRow(const std::string& query, const std::function<bool(const SqliteRow&)>& visitRow)
{
    sqlite3_stmt* rawStatement = nullptr;
    checkStatus(::sqlite3_prepare_v2(m_handle.get(), query.c_str(), -1, &rawStatement, nullptr));
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(rawStatement, ::sqlite3_finalize);
    while (checkStatus(::sqlite3_step(rawStatement)) == SQLITE_ROW && visitRow(SqliteRow(rawStatement))) {
    }
}

std::int64_t SqliteDatabase::queryInteger(const std::string& query)
{
    std::int64_t result = 0;
    forEachRow(query, [&](const SqliteRow& row) { return result = row.getInteger(0), false; });
    return result;
}

bool SqliteDatabase::hasColumn(const std::string& table, const std::string& column)
{
    return queryInteger("SELECT count(*) FROM pragma_table_info('" + table + "') WHERE name = '" + column + "'") > 0;
}

int SqliteDatabase::checkStatus(int status) const
{
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE) {
        throw Error(defineMessage("import.database_read_failed", "Cannot read the database %1: %2")
                        .arg(m_file, ::sqlite3_errmsg(m_handle.get())));
    }
    return status;
}

bool hasSqliteSchema(const std::filesystem::path& file, std::string_view text)
{
    if (!isOneOf(getExtension(file), {".db", ".sqlite", ".sqlite3"})) {
        return false;
    }
    // The schema is in the first pages, which in a new database exist only in the write-ahead log.
    constexpr std::uint64_t schemaBytes = 1 << 18;
    const std::string head = readFileHead(file, schemaBytes);
    const std::filesystem::path walFile = file.native() + "-wal";
    std::error_code error;
    return head.starts_with("SQLite format 3") &&
           (head.find(text) != std::string::npos ||
            (std::filesystem::is_regular_file(walFile, error) &&
             readFileBytes(walFile, schemaBytes).find(text) != std::string::npos));
}

} // namespace rundiff
