; makensis -DVERSION=1.2.3 -DFOLDER=the frozen folder -DICON=fourfold.ico -DOUTPUT=setup.exe installer.nsi
!ifndef NSIS_WIN32_MAKENSIS
  Target amd64-unicode ; So that a 64-bit Wine can run it. NSIS for Windows comes with the 32-bit stubs only.
!endif
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
SetCompressorDictSize 32 ; Enough to notice that both programs hold the same modules.

!include LogicLib.nsh
!include MUI2.nsh

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Fourfold"
!define SUFFIX "Software\Classes\.fourfold"
!define TYPE "Software\Classes\Fourfold.Project"

Name "Fourfold"
OutFile "${OUTPUT}"
BrandingText "Fourfold ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\Fourfold"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs Fourfold ${VERSION} for you alone. It needs no administrator rights and no network.$\n$\nAn earlier version is replaced. Your projects and data stay as they are."
!define MUI_FINISHPAGE_RUN "$INSTDIR\fourfold.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows refuses to open a running program for writing.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "Fourfold is running. Save your work and close it, then choose Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only what an installer put there, since the user may have saved files beside it.
!macro RemoveProgram
  !insertmacro WaitUntilClosed fourfold.exe
  !insertmacro WaitUntilClosed fourfold-cli.exe
  RMDir /r "$INSTDIR\_internal"
  Delete "$INSTDIR\fourfold.exe"
  Delete "$INSTDIR\fourfold-cli.exe"
  Delete "$INSTDIR\uninstall.exe"
  RMDir /r "$LOCALAPPDATA\Fourfold\cache"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$DOCUMENTS" ; The folder that the shortcut starts in.
  CreateShortcut "$SMPROGRAMS\Fourfold.lnk" "$INSTDIR\fourfold.exe"

  WriteRegStr HKCU "${SUFFIX}" "" "Fourfold.Project"
  WriteRegStr HKCU "${TYPE}" "" "Fourfold project"
  WriteRegStr HKCU "${TYPE}\DefaultIcon" "" "$INSTDIR\fourfold.exe,0"
  WriteRegStr HKCU "${TYPE}\shell\open\command" "" '"$INSTDIR\fourfold.exe" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${LISTING}" DisplayName "Fourfold"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\fourfold.exe"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Fourfold.lnk"
  DeleteRegKey HKCU "${SUFFIX}"
  DeleteRegKey HKCU "${TYPE}"
  !insertmacro AnnounceFileTypes
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
