// Read-only access to a tracker's SQLite file.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

struct sqlite3;
struct sqlite3_stmt;

namespace rundiff {

/// Valid only during the callback that receives it.
class SqliteRow {
public:
    explicit SqliteRow(sqlite3_stmt* statement) : m_statement(statement) {}

    std::int64_t getInteger(int column) const;
    double getNumber(int column) const;
    std::string_view getText(int column) const;

private:
    sqlite3_stmt* m_statement;
};

/// Every call may throw Error.
class SqliteDatabase {
public:
    explicit SqliteDatabase(std::filesystem::path file);

    /// Stops when `visitRow` returns false.
    void forEachRow(const std::string& query, const std::function<bool(const SqliteRow&)>& visitRow);
    /// The first column of the first row, or 0.
    std::int64_t queryInteger(const std::string& query);
    bool hasColumn(const std::string& table, const std::string& column);

private:
    int checkStatus(int status) const;

    std::filesystem::path m_file;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle;
};

/// Whether `file` has an SQLite extension and header, and its schema contains `text`.
bool hasSqliteSchema(const std::filesystem::path& file, std::string_view text);

} // namespace rundiff
