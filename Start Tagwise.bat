@echo off
rem Double-click this on Windows. The first start installs what Tagwise needs.
setlocal
rem Unlike cd, pushd also takes a folder on a network.
pushd "%~dp0"
if not exist run.py (
    echo Unpack the whole zip first: right-click it and choose Extract All. Then start this again.
    goto failed
)
echo Starting Tagwise. Keep this window open while you work.

rem Running each one also passes over the "python" that only opens the Microsoft Store.
set "FOUND="
for %%P in ("py -3.13" "py -3.12" "py -3.11" "py -3" "python" "python3") do (
    if not defined FOUND (
        %%~P -c "import sys; sys.exit(sys.version_info < (3, 8))" >nul 2>nul && set "FOUND=%%~P"
    )
)
if defined FOUND goto start

set "UV_UNMANAGED_INSTALL=%USERPROFILE%\.tagwise\uv"
if not exist "%UV_UNMANAGED_INSTALL%\uv.exe" (
    echo This computer has no Python. Fetching uv from astral.sh, which then fetches one.
    powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"
)
if not exist "%UV_UNMANAGED_INSTALL%\uv.exe" (
    echo That download failed. Check the network, or install Python from python.org, and try again.
    goto failed
)
set FOUND="%UV_UNMANAGED_INSTALL%\uv.exe" run --no-project --python cpython-3.13-windows-x86_64-none

:start
%FOUND% run.py %*
if errorlevel 1 goto failed
exit /b 0

:failed
pause
exit /b 1
