// A statically linked program that creates the file "started".
#include <cstdio>

int main()
{
    std::FILE* file = std::fopen("started", "w");
    return file ? std::fclose(file) : 1;
}
