; The Windows installer. windows_installer.py gives VERSION, COMPRESSOR and WORK, which holds stage/ and generated.nsh.
; It writes only to its folder, the user's Start menu and the user's part of the registry. Preferences lie elsewhere.

Target amd64-unicode
SetCompressor /SOLID ${COMPRESSOR}
RequestExecutionLevel user
ManifestDPIAware true

!include MUI2.nsh
!include WinVer.nsh
!include "${WORK}/generated.nsh"

!define CLASSES "Software\Classes"
!define APP_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Topple"
!define PYTHON "$INSTDIR\runtime\pythonw.exe"
!define ICON "$INSTDIR\topple.ico"

Name "Topple"
BrandingText "Topple ${VERSION}"
OutFile "${WORK}/Topple.exe"
InstallDir "$LOCALAPPDATA\Programs\Topple"
InstallDirRegKey HKCU "${APP_KEY}" InstallLocation
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Topple"
VIAddVersionKey FileDescription "Topple installer"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!define MUI_ICON "${WORK}/stage/topple.ico"
!define MUI_UNICON "${WORK}/stage/topple.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs Topple ${VERSION} for you alone, in $INSTDIR. It needs no administrator's \
  rights.$\n$\nIf you have Topple already, it is replaced. Your preferences and studies are kept."
!define MUI_FINISHPAGE_TEXT "Topple is in the Start menu. In a new terminal, the command is topple."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION StartTopple
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse message
  MessageBox MB_OK|MB_ICONSTOP "${message}" /SD IDOK
  SetErrorLevel 2
  Abort
!macroend

; Windows lets nobody write to a program that is running, and would leave half of its files in place.
!macro WaitUntilClosed folder
  ${DoWhile} ${FileExists} "${folder}\runtime\python3.dll"
    StrCpy $2 ""
    !insertmacro NoteIfRunning "${folder}\runtime\python.exe"
    !insertmacro NoteIfRunning "${folder}\runtime\pythonw.exe"
    ${IfThen} $2 == "" ${|} ${Break} ${|}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "Topple is running. Close it, then click Retry." /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Abort "Topple is running, so nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

!macro NoteIfRunning program
  ${If} ${FileExists} "${program}"
    ClearErrors
    FileOpen $1 "${program}" a
    ${IfThen} ${Errors} ${|} StrCpy $2 "running" ${|}
    FileClose $1
  ${EndIf}
!macroend

!macro AddFileType type description
  WriteRegStr HKCU "${CLASSES}\${type}" "" "${description}"
  WriteRegStr HKCU "${CLASSES}\${type}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "${CLASSES}\${type}\shell\open\command" "" '"${PYTHON}" -m topple "%1"'
  ; Without these, "Open with" would give Python's name and icon.
  WriteRegStr HKCU "${CLASSES}\${type}\shell\open" FriendlyAppName "Topple"
  WriteRegStr HKCU "${CLASSES}\${type}\Application" ApplicationName "Topple"
  WriteRegStr HKCU "${CLASSES}\${type}\Application" ApplicationIcon "${ICON}"
!macroend

; A model's usual program, such as a slicer, stays its usual program.
!macro OfferToOpen suffix
  WriteRegStr HKCU "${CLASSES}\${suffix}\OpenWithProgids" "Topple.Model" ""
!macroend

!macro WithdrawOffer suffix
  DeleteRegValue HKCU "${CLASSES}\${suffix}\OpenWithProgids" "Topple.Model"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${suffix}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${suffix}"
!macroend

!macro EditPath action
  ExecWait '"${PYTHON}" "$INSTDIR\runtime\user_path.py" ${action} "$INSTDIR\command"'
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    !insertmacro Refuse "Topple needs Windows 10 or later."
  ${EndIf}
FunctionEnd

Function StartTopple
  SetOutPath "$DOCUMENTS"
  Exec '"${PYTHON}" -m topple'
FunctionEnd

Section
  ; The earlier version's own uninstaller knows its files. With _?= it runs in place, so that it can be waited for.
  ReadRegStr $0 HKCU "${APP_KEY}" InstallLocation
  ${If} $0 != ""
  ${AndIf} ${FileExists} "$0\uninstall.exe"
    !insertmacro WaitUntilClosed $0
    DetailPrint "Removing the earlier version"
    ExecWait '"$0\uninstall.exe" /S _?=$0' $1
    ${If} $1 != 0
      !insertmacro Refuse "The earlier Topple could not be removed. Uninstall it in Settings, then try again."
    ${EndIf}
    Delete "$0\uninstall.exe"
    RMDir "$0"
  ${EndIf}

  ; The uninstaller comes first, so that an installation that is cut short can still be removed.
  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKCU "${APP_KEY}" DisplayName "Topple"
  WriteRegStr HKCU "${APP_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${APP_KEY}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${APP_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${APP_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${APP_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${APP_KEY}" NoModify 1
  WriteRegDWORD HKCU "${APP_KEY}" NoRepair 1
  File /r "${WORK}/stage/*"
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${APP_KEY}" EstimatedSize $0

  !insertmacro AddFileType Topple.Study "Topple study"
  !insertmacro AddFileType Topple.Model "3D model"
  WriteRegStr HKCU "${CLASSES}\.topple" "" "Topple.Study"
  !insertmacro ForEachModelSuffix OfferToOpen
  !insertmacro AnnounceFileTypes
  !insertmacro EditPath add
  SetOutPath "$DOCUMENTS" ; The shortcut starts there, so that file dialogs do too.
  CreateShortcut "$SMPROGRAMS\Topple.lnk" "${PYTHON}" "-m topple" "${ICON}"
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed $INSTDIR
  !insertmacro EditPath remove
  Delete "$SMPROGRAMS\Topple.lnk"
  !insertmacro ForEachModelSuffix WithdrawOffer
  ReadRegStr $0 HKCU "${CLASSES}\.topple" ""
  ${If} $0 == "Topple.Study"
    DeleteRegValue HKCU "${CLASSES}\.topple" ""
    DeleteRegKey /ifempty HKCU "${CLASSES}\.topple"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\Topple.Study"
  DeleteRegKey HKCU "${CLASSES}\Topple.Model"
  !insertmacro AnnounceFileTypes

  ; Each file goes by name, and a folder only if it is empty, so that whatever the user has put there stays.
  !insertmacro DeleteInstalledFiles
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${APP_KEY}"
SectionEnd
